#include <cmath>

#include "effects/chain.h"
#include "effects/gauges.h"
#include "effects/presets.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using effects::ReverbSettings;

Stereo response_of(ReverbSettings settings, int rate = kRate) {
    settings.mix = 1;
    return through(settings, click(effects::tail({settings}, {rate}) + 1), rate);
}

double energy_db(const Signal& signal) { return rms_db(signal) + 10 * std::log10(static_cast<double>(signal.size())); }

TEST_CASE("Every reverb preset decays as it says, dense, wide and about as loud as its input") {
    for (const auto& [name, settings] : effects::reverb_presets()) {
        const std::string preset(name);
        CAPTURE(preset);
        const Stereo response = response_of(settings);
        const Frame onset = SampleRate{}.frames(settings.predelay);
        CHECK(peak(part(response.left, 0, onset)) == 0);
        CHECK(response.left[onset] != 0);
        CHECK(decay_seconds(response, 500) == Approx(settings.decay.value).epsilon(0.07));
        const Frame mixed = onset + SampleRate{}.frames({0.1 * settings.size});
        CHECK(echo_density(part(response.left, mixed, mixed + 960)) > 0.85);
        CHECK(std::abs(correlation(response.left, response.right)) < 0.05);
        CHECK(energy_db(response.left) == Approx(0).margin(2));
        CHECK(energy_db(response.right) == Approx(energy_db(response.left)).margin(0.3));
        CHECK(peak(part(response.left, response.frames() - 480, response.frames())) < 3.2e-5 * peak(response.left));
        CHECK((name == "hall") == (settings == ReverbSettings{}));
    }
}

TEST_CASE("Damping shortens the highs alone") {
    const Stereo bright = response_of({.damping = 0});
    const Stereo hall = response_of({});
    for (const auto& [hz, seconds] :
         {std::pair(125.0, 2.2), {250, 2.2}, {500, 2.2}, {1000, 2.15}, {2000, 1.95}, {4000, 1.6}, {8000, 0.95}}) {
        CAPTURE(hz);
        CHECK(decay_seconds(bright, hz) == Approx(2.2).epsilon(0.05));
        CHECK(decay_seconds(hall, hz) == Approx(seconds).epsilon(0.05));
    }
}

TEST_CASE("The reverb's decay holds at every rate and length") {
    for (const auto& [rate, decay] : {std::pair(8000, 30.0), {8000, 1}, {44'100, 0.1}, {96'000, 0.8}, {384'000, 0.4}}) {
        CAPTURE(rate, decay);
        const Stereo response = response_of({.decay{decay}}, rate);
        CHECK(decay_seconds(response, 500, rate) == Approx(decay).epsilon(0.12));
        const effects::EqBand middle{effects::EqBand::Shape::bandpass, {1000}, {}, 0.5};
        const double dry_db = energy_db(biquad(middle, click(rate / 10).left, rate));
        CHECK(energy_db(biquad(middle, response.left, rate)) == Approx(dry_db).margin(2.5));
    }
}

TEST_CASE("No resonance of the reverb rings out more than one of noise does") {
    const Signal response = response_of({.damping = 0}).left;
    const Signal levelled = generate(131'072, [&](double frame) {
        return response[9600 + std::lround(frame)] * std::pow(10, 3 * frame / (2.2 * kRate));
    });
    CHECK(strongest_line_db(levelled, 16'384) < strongest_line_db(noise(131'072), 16'384) + 1.5);
}

TEST_CASE("Width narrows the reverb at one level, and mix is its share") {
    const Stereo mono = response_of({.decay{0.5}, .width = 0});
    const Stereo wide = response_of({.decay{0.5}});
    CHECK(same_bits(mono.left, mono.right));
    CHECK(energy_db(mono.left) == Approx(energy_db(wide.left)).margin(0.3));
    CHECK(effects::widens({ReverbSettings{}}));
    CHECK_FALSE(effects::widens({ReverbSettings{.width = 0}}));

    Stereo expected = wide.times(0.25);
    expected.left[0] += 0.75F;
    CHECK(error_db(through(ReverbSettings{.decay{0.5}, .mix = 0.25}, click(wide.frames())).left, expected.left) < -130);
}

}  // namespace
}  // namespace mixdown::test
