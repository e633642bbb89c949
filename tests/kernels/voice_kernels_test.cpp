// Each kernel against the scalar target's bits, however its frames are cut, and against its formula.
#include <cmath>
#include <functional>
#include <numbers>

#include "kernels/curves.h"
#include "kernels/mix.h"
#include "kernels/oscillators.h"
#include "kernels/target.h"
#include "support/catch.h"
#include "support/signals.h"

namespace mixdown::kernels {
namespace {

constexpr Frames kFrames = 1500;
using Maker = std::function<void(Frame first, float* output, Frames frames)>;

/// Checks that every target, cutting at other places, makes the same bits, and returns them.
test::Signal made_everywhere(const Maker& make) {
    std::vector<test::Signal> results;
    test::on_every_target([&] {
        test::Signal output(kFrames + kOverrun);
        for (Frame at = 0; at < kFrames;) {
            const Frames frames = std::min<Frames>(1 + RandomKey{results.size()}.with(at).below(700), kFrames - at);
            make(at, &output[at], frames);
            at += frames;
        }
        output.resize(kFrames);
        results.push_back(std::move(output));
    });
    for (const test::Signal& result : results) CHECK(test::same_bits(result, results.back()));
    return results.back();
}

Position walked(Position walk, Frames frames) {
    const auto count = static_cast<std::uint64_t>(frames);
    return {static_cast<std::int64_t>(walk.position + count * walk.step + count * (count - 1) / 2 * walk.slope),
            walk.step + frames * walk.slope, walk.slope};
}

double place_of(Position walk, double frame) {
    return static_cast<double>(walked(walk, static_cast<Frames>(frame)).position);
}

}  // namespace

TEST_CASE("the targets run from the best down to scalar") {
    CHECK(targets().back() == "scalar");
    CHECK_FALSE(use_target("abacus"));
}

TEST_CASE("a sine follows its 64-bit phase, steady or gliding") {
    const auto step = GENERATE(std::int64_t{7'686'143'364'045'646}, std::int64_t{383'153'999'999'999'977},
                               std::int64_t{8'900'000'000'000'000'123});
    const Position phase{-1'234'567'890'123'456'789, step, GENERATE(std::int64_t{0}, std::int64_t{-3'000'000'000'007})};
    const auto sine =
        made_everywhere([&](Frame at, float* to, Frames frames) { sine_wave(walked(phase, at), to, frames); });
    CHECK(test::largest_error(
              sine, [&](double i) { return std::sin(2 * std::numbers::pi * 0x1p-64 * place_of(phase, i)); }) < 1.2e-6);
}

TEST_CASE("a steady sine follows its phase, and never reaches full scale") {
    const RandomKey key = RandomKey{7}.with(GENERATE(range(0U, 200U)));
    const Position phase{static_cast<std::int64_t>(key.with(0).bits),
                         static_cast<std::int64_t>(key.with(1).bits >> (1 + key.with(2).below(12)))};
    const auto sine = made_everywhere([&](Frame at, float* to, Frames frames) {
        const Frames into_cell = at % kSineCell;
        test::Signal cells(into_cell + frames + kOverrun);
        steady_sine(walked(phase, at - into_cell), cells.data(), into_cell + frames);
        std::copy_n(&cells[into_cell], frames, to);
    });
    CHECK(test::largest_error(
              sine, [&](double i) { return std::sin(2 * std::numbers::pi * 0x1p-64 * place_of(phase, i)); }) < 1.2e-6);
    CHECK(test::peak(sine) < 1);
}

TEST_CASE("edged waves and noises are equal everywhere, and bounded") {
    const Position phase{0, 383'153'999'999'999'977, 1'000'000'007};
    const Frame origin = GENERATE(Frame{0}, (Frame{1} << 32) - 700);
    for (const Maker& make : std::initializer_list<Maker>{
             [&](Frame at, float*to, Frames frames) { square_wave(walked(phase, at), 0.02F, to, frames); },
             [&](Frame at, float*to, Frames frames) { saw_wave(walked(phase, at), 0.02F, to, frames); },
             [&](Frame at, float*to, Frames frames) { white_noise({5}, origin + at, to, frames); },
             [&](Frame at, float*to, Frames frames) { pink_noise({5}, 12, origin + at, to, frames); }}) {
        const auto signal = made_everywhere(make);
        CHECK(test::peak(signal) <= 1);
        CHECK(test::rms_db(signal) > -20);
    }
}

TEST_CASE("linear and Hermite interpolation follow their formulas") {
    const test::Signal input = test::noise(9 * kFrames);
    const Position walk{
        2 * kUnitStep + 12'345,
        math::nearest(GENERATE(0.0625, 0.67, 0.858, 0.97, 1.0, 1.1428, 1.33, 1.7142, 1.8666, 1.9999, 2.0, 2.01, 7.3) *
                      kUnitStep),
        GENERATE(0, 70'001)};
    const auto through = [&](Interpolator kind) {
        return made_everywhere([&](Frame at, float* to, Frames frames) {
            interpolate(kind, input.data(), walked(walk, at), {to}, frames);
        });
    };
    const auto expected = [&](bool cubic) {
        return [&, cubic](double frame) {
            const double place = place_of(walk, frame) / kUnitStep;
            const float* y = &input[static_cast<std::size_t>(place)];
            const double t = place - std::floor(place);
            if (!cubic) return y[0] + t * (y[1] - y[0]);
            return y[0] + t / 2 *
                              (y[1] - y[-1] +
                               t * (2 * y[-1] - 5 * y[0] + 4 * y[1] - y[2] + t * (3 * (y[0] - y[1]) + y[2] - y[-1])));
        };
    };
    CHECK(test::largest_error(through(Interpolator::linear), expected(false)) < 1e-7);
    CHECK(test::largest_error(through(Interpolator::cubic), expected(true)) < 3e-7);
}

TEST_CASE("curves follow their formulas") {
    using F = Curve::Function;
    const auto check = [](F function, const std::function<double(double)>& formula) {
        const auto values = made_everywhere([&](Frame at, float* to, Frames frames) {
            fill_curve({function, at, 0.25, 1.0 / 1400, 0.1, 0.8, -9}, to, frames);
        });
        CHECK(test::largest_error(
                  values, [&](double i) { return 0.1 + 0.8 * formula(std::min((i + 0.25) / 1400, 1.0)); }) < 2e-7);
    };
    check(F::identity, [](double x) { return x; });
    check(F::smoothstep, [](double x) { return x * x * (3 - 2 * x); });
    check(F::sine, [](double x) { return std::sin(x * std::numbers::pi / 2); });
    check(F::cosine, [](double x) { return std::cos(x * std::numbers::pi / 2); });
    check(F::power, [](double x) { return std::exp2(-9 * x); });
}

TEST_CASE("mixing several inputs in a pass adds them in order, and nothing past the block") {
    const SampleLayout layout =
        GENERATE(SampleLayout::s16_mono, SampleLayout::s16_stereo, SampleLayout::f32_mono, SampleLayout::f32_stereo);
    const test::Signal floats = test::noise(2 * kFrames);
    std::vector<std::int16_t> shorts;
    for (const float sample : test::noise(3 * kFrames, 2, 32'767)) shorts.push_back(static_cast<std::int16_t>(sample));
    const bool integer = layout == SampleLayout::s16_mono || layout == SampleLayout::s16_stereo;
    const Samples samples = integer ? Samples{layout, shorts.data()} : Samples{layout, floats.data(), &floats[100]};
    const std::vector<MixInput> inputs{{samples, 0.3F, 0.9F}, {samples.from(7), 1e-3F, 0}, {samples.from(31), 7, 1}};

    constexpr Frames kMixed = 1237;
    test::Signal left(kFrames, 0.125F);
    test::Signal right = left;
    for (const MixInput& input : inputs) {
        StereoBuffer plain(kMixed);
        const StereoBlock block = plain.block();
        unpack(input.samples, block.left, block.right, kMixed);
        for (Frame i = 0; i < kMixed; ++i) {
            left[i] += block.left[i] * input.left_gain;
            right[i] += (samples.stereo() ? block.right : block.left)[i] * input.right_gain;
        }
    }
    test::on_every_target([&] {
        test::Signal mixed_left(kFrames, 0.125F);
        test::Signal mixed_right = mixed_left;
        mix(inputs, {mixed_left.data(), mixed_right.data(), kMixed});
        CHECK(test::same_bits(mixed_left, left));
        CHECK(test::same_bits(mixed_right, right));
    });
}

}  // namespace mixdown::kernels
