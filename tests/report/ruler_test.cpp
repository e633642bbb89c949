#include "report/ruler.h"

#include <fmt/format.h>

#include "support/catch.h"

namespace mixdown::test {
namespace {

TEST_CASE("the ruler speaks the scene's own time") {
    const auto labels = [](const scene::Ruler& ruler, FrameRange range) {
        std::string text;
        for (const report::Tick& tick : report::ticks(ruler, {}, range, 3))
            text += fmt::format("{}={} ", tick.label, tick.at);
        return text;
    };
    CHECK(labels({}, {0, 70 * SampleRate{}.hz}) == "0:00=0 0:30=1440000 1:00=2880000 ");
    CHECK(labels({.bpm = 120}, {SampleRate{}.hz, 13 * SampleRate{}.hz}) == "2bar=192000 4bar=384000 6bar=576000 ");
    CHECK(labels({.fps = Rational(30'000, 1001), .drop_frame = true}, {0, 70 * SampleRate{}.hz}) ==
          "00:00:00;00=0 00:00:30;00=1441440 00:01:00;02=2882880 ");
    CHECK(report::clock_text(3661 * SampleRate{}.hz + 23'999, {}) == "1:01:01.499");
}

}  // namespace
}  // namespace mixdown::test
