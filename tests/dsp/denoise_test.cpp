// Noise reduction on tone bursts in noise that is known, so that what is left of each can be measured.
#include "dsp/denoise.h"

#include <cmath>
#include <numbers>

#include "support/streams.h"

namespace mixdown::dsp::streams {
namespace {

/// Four seconds. A burst fills the first half of each, so there is no lead-in.
test::Signal bursts(int hz, double gain = 0.3) {
    test::Signal signal = test::sine(440, 4 * static_cast<std::size_t>(hz), gain, hz);
    for (Frame i = 0; i < std::ssize(signal); ++i) {
        signal[i] *= static_cast<float>(std::max(0.0, std::sin(2 * std::numbers::pi * static_cast<double>(i) / hz)));
    }
    return signal;
}

std::unique_ptr<SoundStream> denoiser(const Planes& input, double reduction, int hz) {
    auto noise = std::make_shared<NoiseSpectra>(
        learn_noise_floor(std::make_unique<PlanesStream>(input), std::ssize(input[0]), {hz}));
    return denoise(std::make_unique<PlanesStream>(input),
                   [noise](Frame /*at*/) -> const NoiseSpectra& { return *noise; }, {reduction}, {hz});
}

Planes denoised(const Planes& input, double reduction, int hz) {
    return read_all(*denoiser(input, reduction, hz), std::ssize(input[0]));
}

double pause_db(const test::Signal& signal, int hz) { return test::rms_db(slice(signal, hz * 16 / 10, hz * 3 / 10)); }

}  // namespace

TEST_CASE("denoise lowers hiss and hum by the reduction, and keeps the signal in its place") {
    const int hz = GENERATE(8000, 44'100);
    const double gain = GENERATE(1e-6, 1.0, 1024.0);
    const double reduction = GENERATE(6.0, 12.0);
    CAPTURE(hz, gain, reduction);
    const test::Signal clean = bursts(hz, 0.3 * gain);
    const test::Signal noise =
        sum(test::noise(clean.size(), 1, 0.01 * gain), test::sine(60, clean.size(), 0.01 * gain, hz));
    const test::Signal out = denoised({sum(clean, noise)}, reduction, hz)[0];
    CHECK(std::abs(pause_db(noise, hz) - pause_db(out, hz) - reduction) < 0.5);
    CHECK(test::rms_db(sum(out, clean, -1)) < test::rms_db(noise) - 0.75 * reduction);
}

TEST_CASE("denoise learns each channel's own noise, and passes over digital silence") {
    const test::Signal clean = bursts(8000);
    Planes input{sum(clean, test::noise(clean.size(), 1, 0.02)), sum(clean, test::noise(clean.size(), 2, 1e-4))};
    for (test::Signal& plane : input) plane.resize(2 * clean.size());
    const Planes out = denoised(input, 12, 8000);
    for (const int channel : {0, 1}) CHECK(pause_db(out[channel], 8000) < pause_db(input[channel], 8000) - 11);
    CHECK(test::rms_db(sum(out[1], clean, -1)) < -85);
}

TEST_CASE("denoise learns from one short pause, and spares the held note round it") {
    test::Signal clean = test::sine(200, 8000, 0.3, 8000);
    std::fill_n(clean.begin() + 4000, 1000, 0.0F);
    const test::Signal out = denoised({sum(clean, test::noise(8000, 1, 0.003))}, 12, 8000)[0];
    CHECK(std::abs(test::fit_sine(slice(out, 1000, 2000), 200, 8000).amplitude - 0.3) < 0.003);
}

TEST_CASE("denoise leaves alone what it cannot learn from") {
    const test::Signal input = GENERATE(test::Signal(1, 0.5F), test::noise(1000), test::Signal(20'000));
    CHECK(test::peak(sum(denoised({input}, 40, 48'000)[0], input, -1)) < 1e-6);
}

TEST_CASE("denoise has the same bits on every target and in any blocks") {
    const int hz = GENERATE(8000, 11'025, 192'000);
    const Planes input{sum(bursts(8000), test::noise(32'000, 3, 0.02)), test::Signal(32'000, 0.5F),
                       test::noise(32'000, 4, 1e-38), test::noise(32'000, 5, 1e30)};
    for (const test::Signal& plane : read_everywhere([&] { return denoiser(input, 40, hz); }, 34'000)) {
        CHECK(std::ranges::all_of(plane, [](float sample) { return std::isfinite(sample); }));
    }
}

}  // namespace mixdown::dsp::streams
