// The kernels that judge a block's samples, with the odd one at every place of a vector.
#include "kernels/range.h"

#include <limits>
#include <tuple>

#include "kernels/shapers.h"
#include "support/catch.h"
#include "support/signals.h"

namespace mixdown::kernels {
namespace {

constexpr Frames kJudged = 139;
constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

}  // namespace

TEST_CASE("a sample beyond the limit is found wherever it lies, and none after the end") {
    const float odd = GENERATE(-2.0000002F, std::numeric_limits<float>::infinity(), kNotANumber, -kNotANumber);
    test::on_every_target([&] {
        for (Frame at = 0; at < kJudged + kOverrun; ++at) {
            test::Signal samples(kJudged + kOverrun, -2);
            samples[at] = odd;
            CHECK(all_within(samples.data(), kJudged, 2) == (at >= kJudged));
        }
    });
}

TEST_CASE("a finished block is clamped, with +0 for -0 and for what is not a number") {
    using Case = std::tuple<float, float, int>;
    const Case one = GENERATE(Case{-0.0F, 0, 0}, Case{kNotANumber, 0, 0}, Case{-1, -1, 0}, Case{-1.0000001F, -1, 1});
    test::on_every_target([&] {
        for (Frame at = 0; at < kJudged; ++at) {
            test::Signal left(kJudged + kOverrun, 0.5F);
            test::Signal right = left;
            test::Signal expected = left;
            test::Signal& changed = at % 2 == 0 ? left : right;
            changed[at] = std::get<0>(one);
            expected[at] = std::get<1>(one);
            CHECK(finish_block({}, std::nullopt, {left.data(), right.data(), kJudged}) == std::get<2>(one));
            CHECK(test::same_bits(changed, expected));
        }
    });
}

}  // namespace mixdown::kernels
