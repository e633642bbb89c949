#include <cmath>
#include <numbers>

#include "effects/chain.h"
#include "effects/gauges.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using effects::ChorusSettings;
using effects::EchoSettings;
using effects::FlangerSettings;
using effects::TremoloSettings;

double cosine_of(double turns) { return std::cos(2 * std::numbers::pi * turns); }

TEST_CASE("An echo's n-th repeat is at n x time, at feedback^(n-1), until it has fallen 90 dB") {
    for (const Frames time : {1, 7, 1500}) {
        CAPTURE(time);
        const EchoSettings echo{time, 0.5, 0.25};
        CHECK(effects::tail({echo}, {}) == 15 * time);
        const auto expected = [&](double frame) {
            const double repeat = frame / static_cast<double>(time);
            return frame == 0 ? 0.75 : repeat == std::floor(repeat) ? 0.25 * std::pow(0.5, repeat - 1) : 0;
        };
        CHECK(largest_error(through(echo, click(15 * time + 1)).right, expected) == 0);
    }
    CHECK(effects::tail({EchoSettings{100, 0}}, {}) == 100);
    CHECK(effects::tail({EchoSettings{100, 0.5, 0}}, {}) == 0);
}

TEST_CASE("A swept delay is the ideal one, so it has no zipper noise") {
    struct Row {
        effects::EffectSettings effect;
        double middle, swing, speed, right_phase;
    };
    for (const Row& row : {Row{ChorusSettings{{0.8}, 0.5, 1}, 0.016, 0.002, 0.8, 0.25},
                           Row{ChorusSettings{{30}, 1, 1}, 0.016, 0.004, 30, 0.25},
                           Row{FlangerSettings{{0.8}, 0.5, 0, 1}, 0.002, 0.0015, 0.8, 0}}) {
        for (const auto& [hz, most_db] : {std::pair(1000.0, -85.0), {5000, -45}}) {
            CAPTURE(row.middle, row.speed, hz);
            const Stereo out = through(row.effect, {sine(hz, 61'000)});
            const auto ideal = [&, tone = hz](double phase) {
                return generate(60'000, [&](double frame) {
                    const double time = (frame + 1000) / kRate;
                    return 0.5 *
                           cosine_of(tone * (time - row.middle - row.swing * cosine_of(row.speed * time + phase)) -
                                     0.25);
                });
            };
            CHECK(error_db({out.left.begin() + 1000, out.left.end()}, ideal(0)) < most_db);
            CHECK(error_db({out.right.begin() + 1000, out.right.end()}, ideal(row.right_phase)) < most_db);
        }
    }
}

TEST_CASE("A flanger that stands still is an echo of half a millisecond") {
    const Stereo sound = stereo_noise(3000);
    for (const double feedback : {0.9, -0.9}) {
        const Signal echo = through(EchoSettings{24, feedback, 0.5}, sound).left;
        CHECK(error_db(through(FlangerSettings{{1}, 0, feedback, 0.5}, sound).left, echo) < -120);
    }
}

TEST_CASE("Swept delays have died away by the end of their tails") {
    for (const effects::EffectSettings& effect :
         effects::EffectList{ChorusSettings{{5}, 1}, FlangerSettings{{0.1}, 1, 0.9}}) {
        const Frames end = 2000 + effects::tail({effect}, {});
        const Signal out = through(effect, stereo_noise(2000).then_silence(end)).left;
        CHECK(peak(part(out, end, end + 2000)) < 3.2e-5 * peak(out));
    }
}

TEST_CASE("Tremolo is a cosine that keeps time for a day") {
    for (const Frame start : {Frame{0}, Frame{86'400} * kRate}) {
        effects::Chain chain({TremoloSettings{{3.3}, 0.6}}, {});
        const Stereo out =
            play({Signal(20'000, 1)}, [&](StereoBlock block, Frame first) { chain.process(block, start + first); });
        CHECK(largest_error(out.left, [](double frame) { return 0.7 + 0.3 * cosine_of(3.3 * frame / kRate); }) < 1e-6);
    }
}

TEST_CASE("Tremolo is loud for its duty, and has no clicks") {
    for (const double duty : {0.0, 0.005, 0.2, 0.9, 1.0}) {
        CAPTURE(duty);
        const Signal gain = through(TremoloSettings{{5}, 1, duty}, {Signal(9600, 1)}).left;
        double sum = 0;
        for (const float value : gain) sum += value;
        CHECK(sum / 9600 == Approx(duty).margin(1e-5));
        CHECK(largest_step(gain) < 0.011);
    }
}

}  // namespace
}  // namespace mixdown::test
