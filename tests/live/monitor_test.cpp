#include "live/monitor.h"

#include <vector>
#include "support/catch.h"

namespace mixdown::test {
namespace {

/// One frame of 7.1, in which channel k holds (k + 1) x `unit`, on a device of that many channels.
std::vector<float> heard_on(int channels, float unit = 0.01F) {
    AudioBuffer buffer(8, 1);
    for (int channel = 0; channel < 8; ++channel)
        buffer.block().planes[channel][0] = static_cast<float>(channel + 1) * unit;
    std::vector<float> samples(channels);
    live::Monitor(1).pass(buffer.block(), 0, samples, channels);
    return samples;
}

TEST_CASE("a device with fewer channels gets the fold-down") {
    constexpr float kHalf = 0.70710678F;
    constexpr float kLeft = 0.01F + kHalf * 0.15F;
    constexpr float kRight = 0.02F + kHalf * 0.17F;
    CHECK_THAT(heard_on(8), Catch::Approx(std::vector{0.01F, 0.02F, 0.03F, 0.04F, 0.05F, 0.06F, 0.07F, 0.08F}));
    CHECK_THAT(heard_on(6), Catch::Approx(std::vector{0.01F, 0.02F, 0.03F, 0.04F, kHalf * 0.12F, kHalf * 0.14F}));
    CHECK_THAT(heard_on(2), Catch::Approx(std::vector{kLeft, kRight}));
    CHECK_THAT(heard_on(1), Catch::Approx(std::vector{(kLeft + kRight) / 2}));
    CHECK(heard_on(2, 0.1F) == std::vector{1.0F, 1.0F});
}

}  // namespace
}  // namespace mixdown::test
