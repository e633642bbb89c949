#include <algorithm>
#include <cmath>
#include <numbers>

#include "dsp/swept_filter.h"
#include "effects/chain.h"
#include "effects/gauges.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using dsp::FilterKind;
using dsp::Ramp;
using effects::EqBand;
using effects::EqSettings;

constexpr double kOpenLowpass = dsp::open_cutoff(FilterKind::lowpass, {}).value;
constexpr double kOpenHighpass = dsp::open_cutoff(FilterKind::highpass, {}).value;

Ramp glide(FrameRange frames, double from, double to) { return Ramp::over(frames, from, to, dsp::Shape::exponential); }

/// The cutoff holds each ramp's end until the next begins. Any `cuts` but the plain ones also skip what silence they
/// can.
Stereo filtered(FilterKind kind, const std::vector<Ramp>& ramps, const Stereo& sound, Cuts cuts = {},
                int rate = kRate) {
    dsp::SweptFilter filter(kind, {rate});
    const auto process = [&](StereoBlock block, Frame first) {
        const auto run = [&](FrameRange span, const Ramp& cutoff) {
            span = span.within({first, first + block.frames});
            if (span.empty()) return;
            const StereoBlock piece = block.part(span.begin - first, span.size());
            const bool silent = cuts.seed != 0 && peak(part(sound.left, span.begin, span.end)) == 0;
            if (!silent || !filter.skip_silence(span, cutoff)) filter.process(piece, span.begin, cutoff);
        };
        run({0, ramps.front().origin}, Ramp::steady(ramps.front().from));
        for (std::size_t i = 0; i < ramps.size(); ++i) {
            run({ramps[i].origin, ramps[i].end()}, ramps[i]);
            run({ramps[i].end(), i + 1 < ramps.size() ? ramps[i + 1].origin : kNever}, ramps[i]);
        }
    };
    return play(sound, process, cuts);
}

TEST_CASE("A bus filter is Butterworth") {
    struct Row {
        FilterKind kind;
        double cutoff, hz;
        int rate;
    };
    for (const Row& row : {Row{FilterKind::lowpass, 600, 600, kRate}, Row{FilterKind::lowpass, 600, 2400, kRate},
                           Row{FilterKind::lowpass, 600, 60, kRate}, Row{FilterKind::lowpass, 3500, 3500, 8000},
                           Row{FilterKind::highpass, 600, 600, kRate}, Row{FilterKind::highpass, 600, 150, kRate},
                           Row{FilterKind::highpass, 10, 10, 384'000}}) {
        CAPTURE(row.cutoff, row.hz, row.rate);
        const Stereo tone{sine(row.hz, row.rate, 1, row.rate)};
        const Stereo out = filtered(row.kind, {Ramp::steady(row.cutoff)}, tone, {}, row.rate);
        const double ratio =
            std::tan(std::numbers::pi * row.hz / row.rate) / std::tan(std::numbers::pi * row.cutoff / row.rate);
        const double expected = -10 * std::log10(1 + std::pow(ratio, row.kind == FilterKind::lowpass ? 4 : -4));
        const SineFit fit = fit_sine(part(out.right, row.rate / 2, row.rate), row.hz, row.rate);
        CHECK(decibels(fit.amplitude) == Approx(expected).margin(0.001));
    }
}

TEST_CASE("A filter comes in without a step and leaves no trace") {
    const Stereo steady{Signal(9600, 0.5F)};
    for (const Frame end : {1000, 2440}) {
        const Stereo out = filtered(FilterKind::lowpass, {glide({1000, end}, kOpenLowpass, 600)}, steady);
        CHECK(largest_error(out.left, [](double) { return 0.5; }) < 1e-7);
    }
    const Stereo bass{sine(50, 24'000)};
    for (const auto& [kind, open] :
         {std::pair(FilterKind::lowpass, kOpenLowpass), {FilterKind::highpass, kOpenHighpass}}) {
        const Stereo out = filtered(kind, {glide({1200, 2640}, open, 100), glide({9000, 10'440}, 100, open)}, bass);
        CHECK(largest_step(out.left) < 1.5 * largest_step(bass.left));
        CHECK(same_bits(part(out.left, 0, 1200), part(bass.left, 0, 1200)));
        CHECK(error_db(out.left, bass.left) > -20);
        CHECK(same_bits(part(out.left, 10'440, 24'000), part(bass.left, 10'440, 24'000)));
    }
}

TEST_CASE("A sweep is even in octaves and adds no zipper noise") {
    const Stereo out = filtered(FilterKind::lowpass, {glide({0, 96'000}, 250, 4000)}, {sine(1000, 96'000, 1)});
    CHECK(decibels(fit_sine(part(out.left, 47'760, 48'240), 1000).amplitude) == Approx(-3.01).margin(0.02));
    CHECK(stray_power_db(
              part(out.left, 32'000, 32'000 + 16'384), [](int bin) { return bin < 500; }, 8192) < -120);
}

TEST_CASE("No bit of a filter depends on blocks, skipped silence or the target") {
    const Stereo burst = stereo_noise(1500);
    const Stereo sound =
        burst.then_silence(4000).then(burst).then_silence(3007).then(burst).then_silence(3000).then(burst);
    for (const auto& [kind, open] :
         {std::pair(FilterKind::lowpass, kOpenLowpass), {FilterKind::highpass, kOpenHighpass}}) {
        for (Frame shift = 0; shift < 1500; shift += 311) {
            const std::vector ramps{glide({100, 130 + shift}, open, 3000), glide({3500, 4241 + shift}, 3000, 5000),
                                    glide({6001, 6001}, 5000, 2000),       glide({8000, 8100 + shift}, 2000, open),
                                    glide({9700, 9750}, open, 4000),       glide({13'000, 13'257 + shift}, 4000, 900)};
            const Stereo expected = filtered(kind, ramps, sound);
            Cuts cuts{static_cast<std::uint64_t>(shift)};
            on_every_target([&, each = kind] {
                ++cuts.seed;
                CHECK(same_sound(filtered(each, ramps, sound, cuts), expected));
            });
        }
    }
}

TEST_CASE("Each EQ band is its textbook filter, to the last bits of a float") {
    const Stereo sound = stereo_noise(12'000);
    for (int shape = 0; shape <= static_cast<int>(EqBand::Shape::notch); ++shape) {
        for (const auto& [hz, gain, q, rate] : {std::tuple(1000.0, 9.0, 1.0, kRate),
                                                {20, -12, 0.7, 384'000},
                                                {3900, 48, 100, 8000},
                                                {12'000, -48, 0.025, kRate}}) {
            CAPTURE(shape, hz);
            const EqBand band{static_cast<EqBand::Shape>(shape), {hz}, {gain}, q};
            CHECK(error_db(through(EqSettings{{band}}, sound, rate).right, biquad(band, sound.right, rate)) < -140);
        }
    }
}

TEST_CASE("EQ bands run in series, and flat ones leave the bits alone") {
    const Stereo sound = stereo_noise(5000);
    const EqBand boost{EqBand::Shape::bell, {800}, {12}, 2};
    const EqBand cut{EqBand::Shape::bell, {800}, {-12}, 2};
    const EqBand shelf{EqBand::Shape::high_shelf, {5000}, {6}};
    CHECK(error_db(through(EqSettings{{boost, shelf, cut}}, sound).left, biquad(shelf, sound.left)) < -140);
    CHECK(same_sound(through(EqSettings{{EqBand{}}}, sound), sound));
    CHECK(effects::tail({EqSettings{{EqBand{}}}}, {}) == 0);
}

TEST_CASE("An EQ's tail is the time its ringing takes to fall 90 dB") {
    const EqSettings ring{{{EqBand::Shape::bandpass, {1000}, {}, 30}}};
    const Frames tail = effects::tail({ring}, {});
    const Signal out = through(ring, click(tail + 48)).left;
    CHECK(decibels(peak(part(out, tail, tail + 48)) / peak(out)) == Approx(-90).margin(0.5));
}

}  // namespace
}  // namespace mixdown::test
