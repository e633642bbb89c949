#include "dsp/rate_converter.h"

#include <cmath>
#include <numbers>

#include "base/random.h"
#include "support/catch.h"
#include "support/signals.h"

namespace mixdown::dsp {

TEST_CASE("a conversion gives the true signal, and the same bits however it is cut") {
    const auto [from, to] = GENERATE(table<int, int>({{44'100, 48'000},
                                                      {48'000, 44'100},
                                                      {8000, 48'000},
                                                      {96'000, 48'000},
                                                      {384'000, 8000},
                                                      {47'999, 48'000},
                                                      {44'100, 8001}}));
    CAPTURE(from, to);
    const auto converter = RateConverter::between({from}, {to});
    const FrameRange wanted{1000, 1700};
    const test::Signal input = test::sine(1000, converter->input_for(wanted).end + kOverrun, 0.5, from);

    std::vector<test::Signal> results;
    test::on_every_target([&] {
        test::Signal left(wanted.size() + kOverrun);
        test::Signal right = left;
        const bool stereo = results.size() % 2 == 0;
        for (Frame at = wanted.begin; at < wanted.end;) {
            const FrameRange piece = wanted.within({at, at + 1 + RandomKey{results.size()}.with(at).below(500)});
            const float* source = &input[converter->input_for(piece).begin];
            converter->convert({source, stereo ? source : nullptr, &left[at - wanted.begin], &right[at - wanted.begin]},
                               piece);
            at = piece.end;
        }
        left.resize(wanted.size());
        right.resize(wanted.size());
        if (stereo) CHECK(test::same_bits(left, right));
        results.push_back(left);
    });
    for (const test::Signal& result : results) CHECK(test::same_bits(result, results.back()));
    const double turns = 1000.0 / to;
    CHECK(test::largest_error(results.back(), [&](double i) {
              return 0.5 * std::sin(2 * std::numbers::pi * turns * (i + 1000));
          }) < 6e-4);
}

}  // namespace mixdown::dsp
