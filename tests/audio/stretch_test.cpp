// Both stretches against what must stay as it was: pitch, level, ends, attacks, image and bits.
#include "audio/prepare/stretch.h"

#include <cmath>

#include "support/streams.h"

namespace mixdown::dsp::streams {
namespace {

using audio::Stretch;
using audio::stretch;
using audio::StretchMethod;

Planes stretched(const Planes& input, StretchMethod method, double tempo, double transpose = 1, SampleRate rate = {}) {
    const Frames from = std::ssize(input[0]);
    const Frames to = math::nearest(static_cast<double>(from) / tempo);
    return read_all(*stretch(std::make_unique<PlanesStream>(input), {method, from, to, transpose}, rate), to);
}

}  // namespace

TEST_CASE("a stretched tone keeps its pitch, and its level from end to end") {
    const auto method = GENERATE(StretchMethod::speech, StretchMethod::music);
    const double tempo = GENERATE(0.25, 0.8, 1.07, 4.0);
    const int hz = GENERATE(8000, 44'100);
    CAPTURE(method, tempo, hz);
    const test::Signal tone = test::sine(200, hz, 0.5, hz);
    const test::Signal out = stretched({tone}, method, tempo, 1, {hz})[0];
    CHECK(std::abs(test::frequency(out, hz) - 200) < 0.3);
    const Frames period = hz / 200;
    double worst = 0;
    for (Frame at = std::ssize(out) - period; at >= 0; at -= period) {
        worst = std::max(worst, std::abs(test::rms_db(slice(out, at, period)) - test::rms_db(tone)));
    }
    CHECK(worst < 1);
    CHECK(test::largest_error(slice(out, 0, period), [&](double i) { return tone[static_cast<Frame>(i)]; }) < 0.01);
}

TEST_CASE("a transposed tone is pure, at its new pitch") {
    const auto method = GENERATE(StretchMethod::speech, StretchMethod::music);
    const double ratio = GENERATE(0.5, 1.26, 2.0);
    const double tempo = GENERATE(1.0, 2.0);
    CAPTURE(method, ratio, tempo);
    const test::Signal out = stretched({test::sine(400, 24'000)}, method, tempo, ratio)[0];
    const test::SineFit fit = test::fit_sine(slice(out, 4000, std::ssize(out) - 8000), 400 * ratio);
    CHECK(std::abs(fit.amplitude - 0.5) < 0.005);
    CHECK(fit.residue_db < -60);
}

TEST_CASE("the music stretch keeps each note of a chord, in channels of opposite phase") {
    const test::Signal chord = sum(sum(test::sine(220, 48'000), test::sine(277, 48'000)), test::sine(330, 48'000));
    const Planes out = stretched({chord, sum(test::Signal(48'000), chord, -0.5F)}, StretchMethod::music, 0.7);
    for (const double hz : {220, 277, 330}) {
        CHECK(std::abs(test::fit_sine(slice(out[0], 9600, 48'000), hz).amplitude - 0.5) < 0.005);
    }
    CHECK(test::peak(sum(out[0], out[1], 2)) < 1e-6);
}

TEST_CASE("a click is heard once, whole and on time") {
    const auto method = GENERATE(StretchMethod::speech, StretchMethod::music);
    const double tempo = GENERATE(0.6, 0.9, 1.4);
    CAPTURE(method, tempo);
    const test::Signal click = test::noise(96);
    const std::array<Frame, 3> places{9001, 23'456, 37'000};
    test::Signal input(48'000);
    for (const Frame at : places) std::ranges::copy(click, input.begin() + at);
    const test::Signal out = stretched({input}, method, tempo)[0];
    const Frames slack = method == StretchMethod::music ? 48 : 400;
    for (const Frame at : places) {
        const Frame due = math::nearest(static_cast<double>(at) / tempo);
        const auto energy_db = [](std::span<const float> part) {
            return test::rms_db(part) + 10 * std::log10(part.size());
        };
        CHECK(std::abs(energy_db(slice(out, due - slack, 2 * slack + 96)) - energy_db(click)) < 1);
        CHECK(std::abs(energy_db(slice(out, due - 4000, 8000)) - energy_db(click)) < 1);
    }
}

TEST_CASE("a stretch leaves silence silent and DC level") {
    const auto method = GENERATE(StretchMethod::speech, StretchMethod::music);
    const double tempo = GENERATE(0.5, 1.5);
    CAPTURE(method, tempo);
    const Planes out = stretched({test::Signal(24'000), test::Signal(24'000, 0.5F)}, method, tempo);
    CHECK(test::peak(out[0]) == 0);
    // The step down at the very end may be rounded, within its last millisecond.
    CHECK(test::largest_error(slice(out[1], 0, std::ssize(out[1]) - 48), [](double) { return 0.5; }) < 0.01);
}

TEST_CASE("any stretch has the same bits on every target and in any blocks, at a sensible level") {
    const RandomKey key{GENERATE(range(std::uint64_t{0}, std::uint64_t{40}))};
    const auto pick = [&](std::string_view name, const auto& values) {
        return values[key.with(name).below(static_cast<std::uint32_t>(values.size()))];
    };
    const SampleRate rate{pick("rate", std::array{8000, 8000, 11'025, 48'000, 192'000})};
    const Frames from = pick("from", std::array<Frames, 5>{1, 7, 300, 2500, 6000});
    const double tempo = pick("tempo", std::array{0.25, 0.77, 1.01, 1.6, 4.0});
    const Stretch how{pick("method", std::array{StretchMethod::speech, StretchMethod::music}), from,
                      math::ceil(static_cast<double>(from) / tempo), pick("pitch", std::array{1.0, 1.0, 0.5, 2.0})};
    const double gain = pick("gain", std::array{1e-9, 0.5, 1024.0});
    CAPTURE(rate.hz, how.method, from, how.to, how.transpose, gain);

    // Bursts give it attacks, and they go on after `from` as an effect's tail would.
    Planes input;
    for (int channel = pick("channels", std::array{1, 2, 3}); channel > 0; --channel) {
        test::Signal& plane = input.emplace_back(test::noise(from + 4000, key.bits + channel, gain));
        for (Frame i = 0; i < std::ssize(plane); ++i) plane[i] *= i % 700 < 200 ? 1.0F : 0.01F;
    }
    const auto open = [&] { return stretch(std::make_unique<PlanesStream>(input), how, rate); };
    for (const test::Signal& plane : read_everywhere(open, how.to + 4000)) {
        CHECK(std::isfinite(test::rms_db(plane)));
        CHECK(test::peak(plane) < 4 * gain);
        CHECK(test::peak(plane) > gain / 8);
    }
}

}  // namespace mixdown::dsp::streams
