#include <algorithm>
#include <cmath>
#include <numbers>

#include "effects/gauges.h"
#include "mastering/loudness_meter.h"
#include "mastering/true_peak_meter.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

struct ToneStep {
    double dbfs;
    double seconds;
};

/// A stereo tone of 1 kHz at each level in turn. The lengths are multiples of 20 ms.
mastering::LoudnessMeter meter_of_tones(const std::vector<ToneStep>& steps) {
    mastering::LoudnessMeter meter({}, Layout::of(2));
    for (const ToneStep& step : steps) {
        const auto add = [&](StereoBlock block, Frame /*first*/) {
            for (long i = 0; i < std::lround(step.seconds * 50); ++i) meter.add(AudioBlock::of(block));
        };
        play({sine(1000, 960, std::pow(10, step.dbfs / 20))}, add);
    }
    return meter;
}

mastering::LoudnessMeter meter_of(const Stereo& sound, int rate = kRate, int channels = 2, Cuts cuts = {}) {
    mastering::LoudnessMeter meter({rate}, Layout::of(channels));
    const auto add = [&](StereoBlock block, Frame /*first*/) { meter.add(AudioBlock::of(block)); };
    CHECK(same_sound(play(sound, add, cuts), sound));
    return meter;
}

double true_peak_of(const Stereo& sound, Cuts cuts = {}) {
    mastering::TruePeakMeter meter;
    const auto add = [&](StereoBlock block, Frame /*first*/) { meter.add(AudioBlock::of(block)); };
    play(sound, add, cuts);
    return meter.peak().value_or(Decibels{-HUGE_VAL}).value;
}

/// A tone of `period` frames that fades in and out.
Stereo faded_tone(double period, double degrees, double gain) {
    return {generate(4800, [&](double i) {
        const double fade = std::min({i / 480, (4800 - i) / 480, 1.0});
        return fade * gain * std::sin(2 * std::numbers::pi * (i / period + degrees / 360));
    })};
}

TEST_CASE("Integrated loudness meets EBU Tech 3341, cases 1 to 5") {
    const std::vector<std::pair<std::vector<ToneStep>, double>> cases{
        {{{-23, 20}}, -23},
        {{{-33, 20}}, -33},
        {{{-36, 10}, {-23, 60}, {-36, 10}}, -23},
        {{{-72, 10}, {-36, 10}, {-23, 60}, {-36, 10}, {-72, 10}}, -23},
        {{{-26, 20}, {-20, 20.1}, {-26, 20}}, -23}};
    for (const auto& [steps, lufs] : cases)
        CHECK(meter_of_tones(steps).integrated().value_or(0) == Approx(lufs).margin(0.1));
}

TEST_CASE("Short-term and momentary loudness meet EBU Tech 3341, cases 9 and 12") {
    const auto repeated = [](ToneStep loud, ToneStep quiet) {
        return meter_of_tones({loud, quiet, loud, quiet, loud, quiet, loud, quiet, loud, quiet});
    };
    const auto stays_level = [](const std::vector<double>& series, std::ptrdiff_t from) {
        const auto [least, most] = std::minmax_element(series.begin() + from, series.end());
        return *least > -23.1 && *most < -22.9;
    };
    CHECK(stays_level(repeated({-20, 1.34}, {-30, 1.66}).short_term(), 30));
    CHECK(stays_level(repeated({-20, 0.18}, {-30, 0.22}).momentary(), 10));
}

TEST_CASE("Loudness range meets EBU Tech 3342, cases 1 to 4") {
    const std::vector<std::pair<std::vector<ToneStep>, double>> cases{
        {{{-20, 20}, {-30, 20}}, 10},
        {{{-20, 20}, {-15, 20}}, 5},
        {{{-40, 20}, {-20, 20}}, 20},
        {{{-50, 20}, {-35, 20}, {-20, 20}, {-35, 20}, {-50, 20}}, 15}};
    for (const auto& [steps, range] : cases)
        CHECK(meter_of_tones(steps).loudness_range().value_or(0) == Approx(range).margin(0.1));
}

TEST_CASE("True peak meets EBU Tech 3341, cases 15 to 19") {
    for (const auto& [period, degrees, gain] :
         {std::tuple(4.0, 0.0, 0.5), {4, 45, 0.5}, {6, 60, 0.5}, {8, 67.5, 0.5}, {4, 45, 1.41}}) {
        CHECK(true_peak_of(faded_tone(period, degrees, gain)) == Approx(decibels(gain)).margin(0.05));
    }
}

TEST_CASE("True peak is found between samples, at any frequency and at the very end") {
    for (int hz = 500; hz <= 20'000; hz += 1500) {
        CAPTURE(hz);
        CHECK(true_peak_of(faded_tone(48'000.0 / hz, 17, 1)) == Approx(0.04).margin(0.08));
    }
    CHECK(true_peak_of({{0, 0}, {1, 1}}) == Approx(decibels(4 / std::numbers::pi)).margin(0.1));
}

TEST_CASE("The meters agree with libebur128") {
    for (const auto& [rate, channels] : {std::pair(8000, 2), {11'025, 2}, {44'100, 1}, {kRate, 2}, {192'000, 2}}) {
        CAPTURE(rate, channels);
        const effects::EqSettings dull{{{effects::EqBand::Shape::lowpass, {std::min(rate / 8, 6000) * 1.0}}}};
        const Stereo sound = through(dull, drums(2 * rate, rate).then(drums(3 * rate, rate).times(0.4)), rate);
        const Reading expected = read_by_libebur128(sound, rate, channels);
        CHECK(meter_of(sound, rate, channels).integrated().value_or(0) == Approx(expected.lufs).margin(0.001));
        CHECK(true_peak_of(channels == 2 ? sound : Stereo{sound.left}) == Approx(expected.true_peak_db).margin(0.1));
    }
    const Stereo swell{
        generate(960'000, [](double i) { return std::sin(i) * std::pow(10, -1 - 0.4 * std::cos(i / 110'000)); })};
    CHECK(meter_of(swell, 8000).loudness_range().value_or(0) ==
          Approx(read_by_libebur128(swell, 8000).range).margin(0.2));
}

TEST_CASE("Silence, and a sound that is too short, have no loudness") {
    CHECK_FALSE(meter_of({Signal(48'000)}).integrated());
    CHECK_FALSE(meter_of(stereo_noise(19'199)).integrated());
    CHECK(meter_of(stereo_noise(19'200)).integrated());
    CHECK_FALSE(meter_of(stereo_noise(48'000)).loudness_range());
    CHECK(true_peak_of({Signal(100)}) == -HUGE_VAL);
}

TEST_CASE("No bit of a reading depends on blocks or the target") {
    const Stereo sound = drums(30'000, 44'100);
    const std::vector<double> expected = meter_of(sound, 44'100).momentary();
    const double expected_peak = true_peak_of(sound);
    Cuts cuts;
    on_every_target([&] {
        ++cuts.seed;
        CHECK(meter_of(sound, 44'100, 2, cuts).momentary() == expected);
        CHECK(true_peak_of(sound, cuts) == expected_peak);
    });
}

}  // namespace
}  // namespace mixdown::test
