// The gate, the de-esser and key inputs.
#include <cmath>
#include <numbers>

#include "effects/desk.h"
#include "effects/gauges.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using namespace effects;

/// The gain that `effect` gives a steady sound while it follows `key`.
Signal gains_under(const EffectSettings& effect, const Channels& key) {
    return Desk{{effect}, {}, key}.left(Signal(key[0].size(), 1));
}

TEST_CASE("The gate opens over its attack, holds, and shuts over its release, on an S-curve") {
    const Signal key = joined({Signal(1000), Signal(1000, 0.01F), Signal(10'000)});
    const Signal gains = gains_under(GateSettings{.key = 0}, {key, key});
    const auto expected = [](double frame) {
        const double shut = std::clamp(std::max(1 - (frame - 999) / 96, (frame - 4398) / 4800), 0.0, 1.0);
        return std::pow(10, -2 * shut * shut * (3 - 2 * shut));
    };
    CHECK(largest_error(gains, expected) < 1e-6);
    CHECK(same_bits(part(gains, 1100, 4300), Signal(3200, 1)));
}

TEST_CASE("The gate does not chatter on a low note that wavers round its threshold, even with no hold") {
    const Signal key = generate(96'000, [](double frame) {
        const double turns = 2 * std::numbers::pi * frame / kRate;
        return std::pow(10, (-45 + 2 * std::cos(3 * turns)) / 20) * std::sin(25 * turns);
    });
    const Signal gains = gains_under(GateSettings{.attack{0}, .hold{0}, .release{0}, .key = 0}, {key, key});
    CHECK(same_bits(part(gains, 1000, 96'000), Signal(95'000, 1)));
}

TEST_CASE("The de-esser is a shelf that goes as deep as the highs are over the threshold") {
    const auto warped = [](double hz) { return std::tan(std::numbers::pi * hz / kRate); };
    for (const double over : {6.0, 24.0}) {
        const Signal hiss = sine(15'100, 24'000, std::pow(10, (over - 30) / 20));
        const double power = std::pow(10, -std::min(over, 12.0) / 10);
        for (const double hz : {300, 3000, 6000, 11'000}) {
            CAPTURE(over, hz);
            const Signal out = Desk{{DeesserSettings{}}}.play({sine(hz, 24'000, 0.01), hiss})[0];
            const double fourth = std::pow(warped(hz) / warped(6000), 4);
            CHECK(decibels(fit_sine(part(out, 12'000, 24'000), hz).amplitude / 0.01) ==
                  Approx(10 * std::log10((1 + power * fourth) / (1 + fourth))).margin(0.05));
        }
    }
}

TEST_CASE("The de-esser leaves a loud vowel's bits alone") {
    const Signal vowel = generate(9600, [](double frame) {
        return std::min(frame / 480, 1.0) * 0.9 * std::sin(2 * std::numbers::pi * 2500 * frame / kRate);
    });
    CHECK((Desk{{DeesserSettings{}}}.left(vowel) == vowel));
}

TEST_CASE("A key of any layout sets one gain for every channel") {
    for (const double attack : {0.0, 0.005}) {
        for (const int channels : {2, 6, 8}) {
            for (const int key_channels : {0, 2, 6, 8}) {
                CAPTURE(attack, channels, key_channels);
                Desk desk{{CompressorSettings{.attack{attack}, .key = 0}}};
                if (key_channels > 0) desk.key = only_on(key_channels - 1, Signal(4800, 0.501187F), key_channels);
                for (const Signal& out : desk.play(Channels(channels, Signal(4800, 1)), {7}))
                    CHECK(decibels(out.back()) == Approx(key_channels > 0 ? -9 : 0).margin(0.001));
            }
        }
    }
}

TEST_CASE("A key is followed while the input is silent") {
    const Signal key = joined({Signal(3000), noise(9000, 1, 1), Signal(30'000), noise(1000)});
    const Signal late = joined({Signal(11'000), Signal(32'000, 1)});
    for (const EffectSettings& effect : EffectList{CompressorSettings{.key = 0}, GateSettings{.key = 0}}) {
        const Desk desk{{effect}, {}, {key, key}};
        const Signal out = desk.play({late, late}, {3})[0];
        CHECK(same_bits(part(out, 11'000, 43'000), part(gains_under(effect, desk.key), 11'000, 43'000)));
    }
}

}  // namespace
}  // namespace mixdown::test
