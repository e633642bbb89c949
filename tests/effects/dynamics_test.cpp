#include <algorithm>
#include <cmath>

#include "dsp/level_duck.h"
#include "effects/gauges.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using effects::CompressorSettings;
using effects::DistortionSettings;

Stereo level_of(double db, Frames frames) { return {Signal(frames, static_cast<float>(std::pow(10, db / 20)))}; }

TEST_CASE("The compressor settles on its curve") {
    struct Row {
        double in, knee, makeup, out;
    };
    for (const double attack : {0.0, 0.001, 0.005}) {
        for (const Row& row : {Row{-30, 0, 0, -30}, Row{-6, 0, 0, -15}, Row{14, 0, 5, -5}, Row{-18, 12, 0, -19.125},
                               Row{-24, 12, 0, -24}, Row{-12, 12, 0, -16.5}}) {
            CAPTURE(attack, row.in, row.knee);
            const CompressorSettings settings{.attack{attack}, .knee{row.knee}, .makeup{row.makeup}};
            CHECK(decibels(through(settings, level_of(row.in, 4800)).left.back()) == Approx(row.out).margin(0.001));
        }
    }
    const Stereo quiet = stereo_noise(3000, 1, 0.1);
    CHECK(same_sound(through(CompressorSettings{}, quiet), quiet));
}

TEST_CASE("The compressor's reduction moves by its time constants, on both sides") {
    for (const double attack : {0.0005, 0.01}) {
        CAPTURE(attack);
        const Stereo sound{level_of(-6, 9600).then(level_of(-40, 9600)).left, level_of(-40, 19'200).left};
        const Signal out = through(CompressorSettings{.attack{attack}}, sound).right;
        const auto reduction = [&](double seconds) { return -40 - decibels(out[std::lround(seconds * kRate) - 1]); };
        CHECK(reduction(attack) == Approx(9 * (1 - std::exp(-1))).margin(0.02));
        const double released = (0.1 * std::exp(-1) - attack * std::exp(-0.1 / attack)) / (0.1 - attack);
        CHECK(reduction(0.3) == Approx(9 * released).margin(0.02));
    }
}

TEST_CASE("The compressor holds a tone by its peaks and keeps it clean") {
    for (const auto& [hz, most_db] : {std::pair(50.0, -49.0), {1000, -85}}) {
        const SineFit fit = fit_sine(part(through(CompressorSettings{}, {sine(hz, 48'000)}).left, 24'000, 48'000), hz);
        CAPTURE(hz);
        CHECK(decibels(fit.amplitude) == Approx(-15).margin(0.35));
        CHECK(fit.residue_db + 18 < most_db);
    }
}

TEST_CASE("Distortion clips at full scale, with the drive's gain below that") {
    using enum DistortionSettings::Shape;
    const double drive = std::pow(10, 12.0 / 20);
    const auto settled = [](const DistortionSettings& settings, float level) {
        return through(settings, {Signal(2000, level)}).left.back();
    };
    for (const float level : {-0.9F, -0.1F, 0.2F, 0.5F}) {
        CHECK(settled({.shape = hard, .mix = 0.75}, level) ==
              Approx(0.25 * level + 0.75 * std::clamp(drive * level, -1.0, 1.0)).margin(1e-4));
    }
    CHECK(settled({}, 0.001F) == Approx(drive / 1000).epsilon(1e-3));
    CHECK(settled({}, 0.25F) == Approx(0.8).margin(0.05));
    CHECK(settled({}, 1) == Approx(1).margin(1e-4));
}

TEST_CASE("Distortion's aliases stay low") {
    struct Row {
        DistortionSettings::Shape shape;
        double drive;
        int bin;  // Of 16,384 to the rate: about 220 Hz, 1 kHz, 3 kHz and 7 kHz.
        double most_db;
    };
    using enum DistortionSettings::Shape;
    for (const Row& row :
         {Row{soft, 12, 75, -140}, Row{soft, 12, 343, -115}, Row{soft, 12, 1031, -75}, Row{soft, 12, 2389, -32},
          Row{soft, 24, 75, -120}, Row{soft, 24, 343, -85}, Row{soft, 24, 1031, -45}, Row{soft, 24, 2389, -24},
          Row{hard, 12, 75, -95}, Row{hard, 12, 343, -77}, Row{hard, 12, 1031, -53}, Row{hard, 12, 2389, -29},
          Row{hard, 40, 75, -82}, Row{hard, 40, 343, -52}, Row{hard, 40, 1031, -40}, Row{hard, 40, 2389, -24}}) {
        CAPTURE(row.shape, row.drive, row.bin);
        const Signal out =
            through(DistortionSettings{{row.drive}, row.shape}, {sine(row.bin * kRate / 16'384.0, 17'384)}).left;
        const auto harmonic = [&](int bin) { return (bin + 1) % row.bin <= 2; };
        CHECK(stray_power_db(part(out, 1000, 17'384), harmonic, 16'384 / 3) < row.most_db);
    }
}

TEST_CASE("Level ducking follows its formula, whatever the blocks, and comes to rest") {
    constexpr int kLowRate = 8000;
    for (const auto& [attack, release] : {std::pair(0.02, 0.1), {0.1, 0.0}}) {
        const Stereo source = Stereo{Signal(4000), sine(200, 4000, 0.5, kLowRate)}.then_silence(7 * kLowRate);
        double level = 0;
        double gain = 1;
        const auto formula = [&, up = release, down = attack](double frame) {
            level = std::max<double>(std::abs(source.right[std::lround(frame)]), level * std::exp(-4.0 / kLowRate));
            const double target = 1 - 0.8 * std::min(4 * level, 1.0);
            return gain += (target - gain) * -std::expm1(-1 / (std::max(target < gain ? down : up, 0.001) * kLowRate));
        };
        const dsp::LevelDuckSettings settings{0.8, {attack}, {release}};
        const auto gains_with = [&](Cuts cuts) {
            dsp::LevelDuck duck(settings, {kLowRate});
            Signal gains(source.left.size(), 1);
            const auto process = [&](StereoBlock block, Frame first) {
                if (cuts.seed != 0 && first >= 4000) block = {nullptr, nullptr, block.frames};
                if (block.left != nullptr || !duck.at_rest()) duck.process(block, &gains[first]);
            };
            play(source, process, cuts);
            CHECK(duck.at_rest());
            return gains;
        };
        const Signal gains = gains_with({});
        CHECK(largest_error(gains, formula) < 1e-7);
        CHECK(same_bits(gains, gains_with({3})));
    }
}

}  // namespace
}  // namespace mixdown::test
