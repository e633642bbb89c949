#include <cmath>
#include <random>
#include "support/catch.h"

#include "render/meters.h"

namespace mixdown::test {
namespace {

TEST_CASE("The meters find the level, the quietest half second and the highest peak, however the sound is cut") {
    constexpr Frames kLength = 96'000;
    AudioBuffer buffer(6, kLength);
    const AudioBlock all = buffer.block();
    for (Frame i = 0; i < kLength; ++i) all.planes[4][i] = i >= 48'000 && i < 72'000 ? 0.001F : 0.1F;
    all.planes[3][30'000] = 0.9F;
    render::Meters whole({}, Layout::of(6));
    whole.add(all);
    CHECK(whole.levels()[mastering::Level::rms_db].value.value_or(0) ==
          Approx(10 * std::log10((720 + 0.024 + 0.81) / 6 / kLength)));
    CHECK(whole.levels()[mastering::Level::noise_floor_db].value.value_or(0) == Approx(10 * std::log10(1e-6 / 6)));
    CHECK(whole.levels()[mastering::Level::noise_floor_db].at.value_or(Seconds{}).value == 1);
    CHECK(std::abs(whole.true_peak.peak_at() - 30'000) <= 16);

    std::mt19937 dice(1);
    render::Meters cut({}, Layout::of(6));
    for (Frame at = 0; at < kLength;) {
        const Frames frames = std::min(static_cast<Frames>(dice() % 700), kLength - at);
        cut.add(all.part(at, frames));
        at += frames;
    }
    for (const mastering::LevelKind& kind : mastering::kLevelKinds)
        CHECK(cut.levels()[kind.level].value == whole.levels()[kind.level].value);
    CHECK(cut.true_peak.peak_at() == whole.true_peak.peak_at());
    CHECK(cut.loudness.ungated() == whole.loudness.ungated());
}

TEST_CASE("A short tone has an ungated loudness, and silence has no level") {
    AudioBuffer buffer(1, 7'200);
    const AudioBlock tone = buffer.block();
    render::Meters quiet({}, Layout::of(1));
    quiet.add(tone);
    CHECK(!(quiet.levels()[mastering::Level::rms_db].value || quiet.levels()[mastering::Level::noise_floor_db].value ||
            quiet.loudness.ungated()));

    for (Frame i = 0; i < tone.frames; ++i)
        tone.planes[0][i] = static_cast<float>(std::sin(0.1305 * static_cast<double>(i)));
    render::Meters meters({}, Layout::of(1));
    meters.add(tone);
    CHECK(!meters.loudness.integrated());
    CHECK(meters.loudness.ungated().value_or(0) == Approx(-3.01).margin(0.05));
    CHECK(meters.levels()[mastering::Level::rms_db].value.value_or(0) == Approx(-3.01).margin(0.02));
}

}  // namespace
}  // namespace mixdown::test
