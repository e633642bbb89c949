// Parameters that move while an effect runs.
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/random.h"
#include "effects/desk.h"
#include "effects/gauges.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using namespace effects;

struct Movable {
    EffectSettings effect;
    std::string_view name;
    double setting;
    double other;
};

std::vector<Movable> every_movable() {
    const EqSettings eq{{{EqBand::Shape::bell, {1500}, {-6}, 1}}};
    const ReverbSettings reverb{.decay{0.1}};
    return {{EchoSettings{100}, "mix", 0.5, 1},
            {EchoSettings{100}, "feedback", 0.4, 0.8},
            {reverb, "mix", 0.3, 0},
            {reverb, "decay", 0.1, 0.2},
            {DistortionSettings{}, "mix", 1, 0.2},
            {DistortionSettings{}, "mix", 1, 0},
            {DistortionSettings{}, "drive_db", 12, 0},
            {CompressorSettings{.release{0.01}}, "threshold_db", -18, -40},
            {CompressorSettings{.attack{0}, .release{0.01}}, "threshold_db", -18, -40},
            {GateSettings{}, "threshold_db", -45, 0},
            {DeesserSettings{{1000}}, "threshold_db", -30, -10},
            {eq, "hz", 1500, 500},
            {eq, "gain_db", -6, 12},
            {eq, "q", 1, 4},
            {ChorusSettings{}, "mix", 0.5, 1},
            {ChorusSettings{}, "depth", 0.5, 1},
            {FlangerSettings{}, "mix", 0.5, 0},
            {FlangerSettings{}, "depth", 0.5, 0},
            {FlangerSettings{}, "feedback", 0.4, -0.7},
            {TremoloSettings{}, "depth", 0.5, 1},
            {ConvolutionSettings{noise_response(2, 1500)}, "mix", 0.3, 1}};
}

/// The same effect with `name` set to `value`.
EffectSettings set_to(EffectSettings effect, std::string_view name, double value) {
    if (auto* eq = std::get_if<EqSettings>(&effect)) {
        EqBand& band = eq->bands[0];
        (name == "hz" ? band.frequency.value : name == "q" ? band.q : band.gain.value) = value;
    }
    for (const Parameter& parameter : descriptor_of(effect).parameters) {
        if (parameter.name != name) continue;
        REQUIRE(parameter.mobility == Mobility::movable);
        if (auto* const* number = std::get_if<double*>(&parameter.binding)) **number = value;
        if (auto* const* level = std::get_if<Decibels*>(&parameter.binding)) (*level)->value = value;
        if (auto* const* time = std::get_if<Seconds*>(&parameter.binding)) (*time)->value = value;
    }
    return effect;
}

Desk moving(const Movable& row, dsp::Keyframes keys) { return {{row.effect}, {{{0, row.name}, std::move(keys)}}}; }

TEST_CASE("A parameter that could move but stands still changes no bit") {
    const Signal sound = joined({Signal(37), noise(3000), Signal(12'000), noise(2000)});
    for (const Movable& row : every_movable()) {
        CAPTURE(row.effect.index(), row.name);
        CHECK(same_bits(moving(row, {{0, row.setting}}).left(sound), Desk{{row.effect}}.left(sound)));
    }
}

TEST_CASE("A parameter that has moved, or all but stands, sounds as if it had been set there") {
    const Signal sound = noise(36'000);
    for (const Movable& row : every_movable()) {
        CAPTURE(row.effect.index(), row.name);
        // A reverb keeps the size of its room, and a distortion its filters.
        if (row.name == "decay" || (row.other == 0 && row.name == "mix")) continue;
        const Signal expected = Desk{{set_to(row.effect, row.name, row.other)}}.left(sound);
        const Signal end(expected.begin() + 30'000, expected.end());
        for (const double last : {row.other, std::lerp(row.other, row.setting, 1e-7)}) {
            const Signal out = moving(row, {{500, row.setting}, {1500, row.other}, {40'000, last}}).left(sound);
            CHECK(error_db({out.begin() + 30'000, out.end()}, end) < -80);
        }
    }
}

TEST_CASE("No bit of a moving effect depends on blocks or the target, through ramps, jumps and rests") {
    std::uint64_t seed = 0;
    const Signal sound = joined({noise(5000, 1, 1), Signal(17'001), noise(3000)});
    for (const Movable& row : every_movable()) {
        CAPTURE(row.effect.index(), row.name);
        RandomKey dice{++seed};
        dsp::Keyframes keys{{0, row.setting}};
        while (keys.back().at < 25'000) {
            dice = dice.with(1);
            const Frames wait = dice.below(4) == 0 ? 0 : dice.with(2).below(1U << (5 + dice.with(3).below(8)));
            const double value = std::lerp(row.setting, row.other, dice.with(4).unit());
            keys.push_back({keys.back().at + wait, dice.with(5).below(3) == 0 ? keys.back().value : value,
                            dice.with(6).below(2) == 0 ? dsp::Shape::linear : dsp::Shape::smooth});
        }
        const Desk desk = moving(row, keys);
        const Channels channels = seed % 2 == 0 ? Channels{sound, sound} : only_on(4, sound, 6);
        const Channels expected = desk.play(channels);
        std::uint64_t cuts = 10 * seed;
        on_every_target([&] { CHECK((desk.play(channels, {++cuts}) == expected)); });
    }
}

TEST_CASE("No move makes zipper noise") {
    constexpr int kSize = 16'384;
    const Signal tone = sine(1000, 3 * kSize, 0.05);
    for (const Movable& row : every_movable()) {
        CAPTURE(row.effect.index(), row.name);
        // These make harmonics or sidebands of their own.
        if (row.name == "threshold_db") continue;
        const Signal out = moving(row, {{0, row.setting}, {3 * kSize, row.other}}).left(tone);
        const std::vector<double> power = power_spectrum(part(out, 2 * kSize, 3 * kSize), kSize);
        const auto between = [&](int from, int to) {
            return std::accumulate(power.begin() + from * kSize / kRate, power.begin() + to * kSize / kRate, 0.0);
        };
        CHECK(10 * std::log10(between(1150, 2850) / between(850, 1150)) < -90);
    }
}

TEST_CASE("A moving echo follows its difference equation") {
    const Signal sound = noise(4000);
    const Desk desk{{EchoSettings{100, 0, 0}},
                    {{{0, "feedback"}, {{0, 0}, {4000, 0.8}}}, {{0, "mix"}, {{0, 0}, {4000, 1}}}}};
    std::vector<double> line(4100);
    const auto expected = [&](double frame) {
        const auto i = static_cast<std::size_t>(frame);
        line[i + 100] = sound[i] + 0.8 * frame / 4000 * line[i];
        return std::lerp(sound[i], line[i], frame / 4000);
    };
    CHECK(largest_error(desk.left(sound), expected) < 1e-6);
}

TEST_CASE("A moving threshold takes the compressor along its curve") {
    for (const double attack : {0.0, 0.002}) {
        const Desk desk{{CompressorSettings{{-10}, 2, {attack}}}, {{{0, "threshold_db"}, {{0, -10}, {48'000, -30}}}}};
        CHECK(decibels(desk.left(Signal(48'000, 1))[24'000]) == Approx(-10).margin(0.03));
    }
}

TEST_CASE("What came in while the mix was shut is there when it opens") {
    const Signal sound = click(30'000).left;
    for (const EffectSettings& effect :
         EffectList{EchoSettings{9000}, ReverbSettings{}, ConvolutionSettings{noise_response(2, 30'000)}}) {
        const Desk desk{{set_to(effect, "mix", 0)}, {{{0, "mix"}, {{10'000, 0}, {10'100, 1}}}}};
        const Signal open = Desk{{set_to(effect, "mix", 1)}}.left(sound);
        CHECK(same_bits(part(desk.left(sound), 10'100, 30'000), part(open, 10'100, 30'000)));
    }
}

TEST_CASE("A decay that grows in silence keeps the tail, and sets its slope and its length") {
    const ReverbSettings reverb{.decay{0.3}, .damping = 0, .mix = 1};
    const Signal out = Desk{{reverb}, {{{0, "decay"}, {{2000, 0.3}, {3000, 3}}}}}.left(click(96'000).left);
    CHECK(rms_db(part(out, 24'000, 48'000)) - rms_db(part(out, 72'000, 96'000)) == Approx(20).margin(1));

    const std::array<MovingParameter, 2> parameters{{{0, "decay"}, {1, "mix"}}};
    const Chain chain({reverb, EchoSettings{1000, 0, 0}}, {}, Layout::of(6), parameters);
    CHECK(chain.tail(std::array{0.3, 0.0}) == tail({reverb}, {}));
    CHECK(chain.tail(std::array{3.0, 0.5}) == tail({set_to(reverb, "decay", 3)}, {}) + 1000);
}

TEST_CASE("The reverb stays as loud under another decay") {
    const Signal sound = noise(96'000);
    const ReverbSettings reverb{.decay{1}, .damping = 0, .mix = 1};
    const double level = rms_db(part(Desk{{reverb}}.left(sound), 72'000, 96'000));
    for (const double decay : {0.3, 3.0}) {
        const Signal out = Desk{{reverb}, {{{0, "decay"}, {{0, 1}, {100, decay}}}}}.left(sound);
        CHECK(rms_db(part(out, 72'000, 96'000)) == Approx(level).margin(1.5));
    }
}

}  // namespace
}  // namespace mixdown::test
