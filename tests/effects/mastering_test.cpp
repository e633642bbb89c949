#include <cmath>
#include <numbers>

#include "effects/gauges.h"
#include "mastering/loudness_search.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using mastering::LimiterSettings;
using mastering::LoudnessSearch;
using mastering::MasteringSettings;

/// What is hardest on a true-peak limiter, with time to recover after each.
Stereo torture(int rate) {
    const Frames length = rate / 5;
    const Signal hiss = noise(length, 3, 1);
    const auto at = [&](double frame) { return hiss[std::lround(frame)]; };
    Stereo all = drums(length, rate);
    for (const Signal& signal :
         {hiss, generate(length, [&](double i) { return at(i) > 0 ? 1 : -1; }),
          generate(length, [&](double i) { return at(i) > 0.998 ? 1 : 0; }),
          generate(length, [&](double i) { return std::fmod(i, 700) < 90 ? at(i) : 0; }),
          generate(length, [](double i) { return std::sin(i * 0.0571) > 0 ? 1 : -1; }), generate(length, [&](double i) {
              return std::sin(std::numbers::pi / 2 * i * i / static_cast<double>(length));
          })}) {
        all = all.then({signal}).then_silence(length / 2);
    }
    return all;
}

struct Searched {
    LoudnessSearch::Result result;
    int replays = 0;
};

Searched search_for(double lufs, const MasteringSettings& settings, const Stereo& mix, Cuts cuts = {}) {
    LoudnessSearch search(lufs, settings, {});
    const auto add = [&](StereoBlock block, Frame /*first*/) { search.add(AudioBlock::of(block)); };
    CHECK(same_sound(play(mix, add, cuts), mix));
    Searched searched;
    searched.result = search.finish([&](FunctionRef<void(const AudioBlock&)> listen) {
        ++searched.replays;
        const auto replay = [&](StereoBlock block, Frame /*first*/) { listen(AudioBlock::of(block)); };
        play(mix, replay, cuts);
    });
    return searched;
}

TEST_CASE("The clamp counts what it changes, and lets no NaN or negative zero out") {
    const Stereo sound{{-0.0F, 1, 1.5, -HUGE_VALF, NAN}, {0.5, -1, 2, 0, 0.25}};
    mastering::Mastering stereo({}, {});
    std::int64_t clamped = 0;
    const Stereo out =
        play(sound, [&](StereoBlock block, Frame /*first*/) { clamped += stereo.process(AudioBlock::of(block)); });
    CHECK(same_sound(out, {{0, 1, 1, -1, 0}, {0.5, -1, 1, 0, 0.25}}));
    CHECK(clamped == 3);

    mastering::Mastering mono({Layout::mono()}, {});
    CHECK(same_sound(
        play(sound, [&](StereoBlock block, Frame /*first*/) { clamped = mono.process(AudioBlock::of(block)); }),
        {{0.25, 0, 1, -1, 0}}));
    CHECK(clamped == 2);
}

TEST_CASE("The soft limit follows its formula, after the gain") {
    const Stereo ramp{generate(1001, [](double i) { return i / 500 - 1; })};
    for (const double threshold : {0.0, 0.8, 1 - 1e-12}) {
        const auto expected = [&](double i) {
            const double x = 10 * (i / 500 - 1);
            const double u = (std::abs(x) - threshold) / (1 - threshold);
            return u <= 0 ? x : std::copysign(threshold + (1 - threshold) * u / (1 + u), x);
        };
        CHECK(largest_error(mastered({.gain{20}, .soft_limit = threshold}, ramp).left, expected) < 2e-7);
    }
}

TEST_CASE("The limiter's output passes under the ceiling by libebur128 and by ffmpeg") {
    for (const int rate : {8000, 44'100, kRate, 96'000}) {
        CAPTURE(rate);
        const Stereo sound = torture(rate);
        const Stereo out = mastered({.gain{12}, .limiter = LimiterSettings{}}, sound, rate)
                               .then(mastered({.gain{30}, .limiter = LimiterSettings{{-1}, {0}, {0.001}}}, sound, rate))
                               .then(mastered({Layout::mono(), {3}, LimiterSettings{{-1}, {0.1}, {10}}}, sound, rate));
        const double true_peak = read_by_libebur128(out, rate).true_peak_db;
        CHECK(true_peak <= -1);
        CHECK(true_peak > -1.16);
        CHECK(true_peak_by_ffmpeg(out, rate) <= -1);
    }
}

TEST_CASE("The limiter leaves quiet passages alone, bit for bit and on time") {
    const Stereo quiet = stereo_noise(48'000);
    const Stereo sound = quiet.then(Stereo{{3}}).then(quiet);
    const Signal out = mastered({.limiter = LimiterSettings{}}, sound).left;
    CHECK(same_bits(part(out, 0, 47'680), part(sound.left, 0, 47'680)));
    CHECK(out[48'000] == Approx(0.88).margin(0.02));
    CHECK(same_bits(part(out, 88'000, 96'000), part(sound.left, 88'000, 96'000)));
}

TEST_CASE("The limiter holds for 25 ms and then lets go by its release") {
    const Stereo steady{Signal(24'000, 0.01F)};
    const Signal out = mastered({.limiter = LimiterSettings{}}, Stereo{{9}}.then(steady)).left;
    const auto reduction = [&](Frame frame) { return -40 - decibels(out[frame]); };
    CHECK(reduction(1200) == Approx(reduction(1)).margin(1e-4));
    CHECK(reduction(7200) / reduction(2400) == Approx(std::exp(-1)).margin(0.001));
}

TEST_CASE("The limiter does not distort a steady tone") {
    for (const double hz : {20, 100, 1000, 9973}) {
        CAPTURE(hz);
        const Signal out = mastered({.limiter = LimiterSettings{}}, {sine(hz, 72'000, 2)}).left;
        const SineFit fit = fit_sine(part(out, 43'200, 67'200), hz);
        CHECK(decibels(fit.amplitude) == Approx(-1.1).margin(0.05));
        CHECK(fit.residue_db < -100);
    }
}

TEST_CASE("The search reaches its loudness with all of the mastering counted in, in few replays") {
    struct Row {
        double lufs;
        MasteringSettings settings;
        int most_replays;
    };
    const Stereo mix = drums(4 * kRate);
    const LimiterSettings limiter;
    for (const Row& row : {Row{-69, {}, 0}, Row{-23, {{}, {}, limiter}, 0}, Row{-14, {{}, {}, limiter}, 4},
                           Row{-11, {{}, {}, limiter}, 4}, Row{-16, {Layout::mono(), {}, limiter}, 4},
                           Row{-10, {{}, {}, {}, 0.5}, 4}, Row{-6, {}, 4}}) {
        CAPTURE(row.lufs);
        const auto [result, replays] = search_for(row.lufs, row.settings, mix);
        MasteringSettings settings = row.settings;
        settings.gain = result.gain;
        const double lufs = read_by_libebur128(mastered(settings, mix), kRate, settings.layout.channels()).lufs;
        CHECK(result.reached);
        CHECK(lufs == Approx(row.lufs).margin(0.05));
        CHECK(result.lufs.value_or(0) == Approx(lufs).margin(0.05));
        CHECK(result.gain.value == std::round(result.gain.value * 100) / 100);
        CHECK(replays <= row.most_replays);
    }
}

TEST_CASE("The search says when it cannot reach a loudness") {
    const auto too_loud = search_for(0, {.limiter = LimiterSettings{}}, drums(kRate)).result;
    CHECK_FALSE(too_loud.reached);
    CHECK(too_loud.lufs.value_or(0) < -3);
    // A steady tone at the ceiling gets no louder for more gain, so it gets no more than its target alone needs.
    CHECK(search_for(0, {.limiter = LimiterSettings{{-6}}}, {sine(997, kRate)}).result.gain.value ==
          Approx(6).margin(0.1));
    CHECK_FALSE(search_for(0, {.limiter = LimiterSettings{{-60}}}, drums(kRate)).result.reached);
    for (const Stereo& none : {Stereo{}, Stereo{Signal(kRate)}, stereo_noise(9600)}) {
        const auto result = search_for(-16, {}, none).result;
        CHECK((!result.reached && !result.lufs && result.gain.value == 0));
    }
}

TEST_CASE("The search lifts a mix from under the absolute gate") {
    const Stereo faint = stereo_noise(kRate, 1, 1e-5);
    const Decibels gain = search_for(-23, {}, faint).result.gain;
    CHECK(read_by_libebur128(mastered({.gain = gain}, faint)).lufs == Approx(-23).margin(0.01));
}

TEST_CASE("No bit of the search depends on blocks or the target") {
    const Stereo mix = drums(30'000);
    const MasteringSettings settings{.limiter = LimiterSettings{}};
    for (const double lufs : {-17.5, -13.0}) {
        const Searched expected = search_for(lufs, settings, mix);
        Cuts cuts;
        on_every_target([&] {
            const auto [result, replays] = search_for(lufs, settings, mix, {++cuts.seed});
            CHECK((result.gain == expected.result.gain && result.lufs == expected.result.lufs &&
                   replays == expected.replays));
        });
    }
}

}  // namespace
}  // namespace mixdown::test
