// What must hold for any settings.
#include <array>
#include <cfenv>
#include <cmath>

#include "base/random.h"
#include "dsp/level_duck.h"
#include "dsp/swept_filter.h"
#include "effects/allocations.h"
#include "effects/chain.h"
#include "effects/rig.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using namespace effects;

constexpr int kEffectKinds = std::variant_size_v<EffectSettings>;

/// Draws settings from the whole of their ranges. Half of all values lie at one end.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : key_{seed} {}

    int rate() { return std::array{8000, 11'025, 44'100, kRate, 384'000}[next().below(5)]; }

    /// Follows the effect's descriptor, so a new effect is tested as soon as it is listed.
    EffectSettings effect(int kind) {
        EffectSettings settings = default_effects()[kind];
        draw(descriptor_of(settings).parameters);
        return settings;
    }

    MasteringSettings mastering() {
        MasteringSettings settings{Layout::of(1 + static_cast<int>(next().below(2))), {even(-20, 60)}};
        if (next().below(4) > 0) settings.limiter = {{even(-60, 0)}, time(0.1), {scaled(0.001, 10)}};
        if (next().below(2) > 0) settings.soft_limit = even(0, 1 - 1e-12);
        return settings;
    }

private:
    RandomKey next() { return key_ = key_.with(1); }
    double even(double least, double most) {
        return std::lerp(least, most, std::clamp(2 * next().unit() - 0.5, 0.0, 1.0));
    }
    double scaled(double least, double most) { return std::exp(even(std::log(least), std::log(most))); }
    Seconds time(double most) { return {most * std::pow(even(0, 1), 6)}; }
    double number(Range range) {
        return range.lowest > 0 ? std::clamp(scaled(range.lowest, range.highest), range.lowest, range.highest)
                                : even(range.lowest, range.highest);
    }

    void draw(const std::vector<Parameter>& parameters) {
        for (const Parameter& parameter : parameters) {
            std::visit([&](const auto& binding) { this->draw(binding, parameter.range); }, parameter.binding);
        }
    }
    void draw(bool* flag, Range /*range*/) { *flag = next().below(2) > 0; }
    void draw(const KeyInput& /*key*/, Range /*range*/) {}
    void draw(const ResponseFile& file, Range /*range*/) {
        *file.response = noise_response(1 << next().below(3), std::lround(scaled(1, 20'000)));
    }
    void draw(double* value, Range range) { *value = number(range); }
    void draw(Decibels* level, Range range) { level->value = number(range); }
    void draw(Hertz* frequency, Range range) { frequency->value = number(range); }
    void draw(Seconds* length, Range range) {
        *length = range.lowest > 0 ? Seconds{number(range)} : time(range.highest);
    }
    void draw(const WholeFrames& length, Range /*range*/) { *length.frames = std::lround(scaled(1, 5000)); }
    void draw(const Choice& choice, Range /*range*/) {
        const auto count = static_cast<std::uint32_t>(choice.words.texts().size());
        choice.choose((choice.words.begin() + next().below(count))->value);
    }
    void draw(const ObjectList& list, Range /*range*/) {
        for (int element = 0; element < 3; ++element) draw(list.append());
    }

    RandomKey key_;
};

Stereo with_a_gap(std::uint64_t seed) { return stereo_noise(2500, seed, 2).then_silence(3001).then(drums(2000)); }

Process processing(Chain& chain, Frame start = 0) {
    return [&chain, start](StereoBlock block, Frame first) { chain.process(block, start + first); };
}

EffectList one_of_each() {
    const EqSettings eq{{{EqBand::Shape::bell, {3000}, {6}}, {EqBand::Shape::lowpass, {12'000}, {}, 0.5}}};
    return {EchoSettings{50},
            ReverbSettings{.decay{0.1}},
            DistortionSettings{},
            DistortionSettings{},
            CompressorSettings{.release{0.01}},
            CompressorSettings{.attack{0}, .release{0.001}},
            eq,
            ChorusSettings{},
            FlangerSettings{},
            TremoloSettings{},
            GateSettings{},
            DeesserSettings{},
            ConvolutionSettings{noise_response(4, 17'000)}};
}

TEST_CASE("No bit of an effect depends on blocks or the target, and none is NaN or infinite") {
    for (int seed = 0; seed < 40 * kEffectKinds; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const EffectSettings effect = dice.effect(seed % kEffectKinds);
        if (std::holds_alternative<DenoiseSettings>(effect)) continue;  // No chain runs it.
        const int rate = dice.rate();
        const Stereo sound = with_a_gap(seed);
        const Stereo expected = through(effect, sound, rate);
        Cuts cuts{static_cast<std::uint64_t>(seed) * 10};
        bool same = true;
        on_every_target([&] {
            Chain chain({effect}, {rate});
            same = same && same_sound(play(sound, processing(chain), {++cuts.seed}), expected);
        });
        CHECK(same);
        CHECK(is_finite(expected));
    }
}

TEST_CASE("No bit of the mastering depends on blocks or the target") {
    for (int seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const MasteringSettings settings = dice.mastering();
        const int rate = dice.rate();
        const Stereo sound = with_a_gap(seed);
        const Stereo expected = mastered(settings, sound, rate);
        Cuts cuts{static_cast<std::uint64_t>(seed) * 10};
        bool same = true;
        on_every_target([&] { same = same && same_sound(mastered(settings, sound, rate, {++cuts.seed}), expected); });
        CHECK(same);
        CHECK(peak(expected.left) <= (settings.limiter ? settings.limiter->ceiling.gain() : 1));
    }
}

TEST_CASE("The strongest feedback stays bounded") {
    const Stereo sound = stereo_noise(160'000, 1, 1);
    for (const EffectSettings& effect : EffectList{
             FlangerSettings{{100}, 1, 0.99, 1}, FlangerSettings{{53}, 0.3, -0.99, 1},
             FlangerSettings{{0.01}, 1, 0.99, 1}, EchoSettings{1, 0.99, 1}, ReverbSettings{{60}, 0, {0}, 0.2, 1, 1}}) {
        CHECK(peak(through(effect, sound, 8000).left) < 40);
    }
}

TEST_CASE("After its memory, or once cleared, a chain is as good as new") {
    const EffectList list = one_of_each();
    const Frames silence = memory(list, {});
    CHECK(silence >= tail(list, {}));
    const Stereo sound = stereo_noise(3000);
    const Frame later = sound.frames() + silence;
    Chain fresh(list, {});
    const Stereo expected = play(sound, processing(fresh, later));

    Chain rested(list, {});
    play(sound.then_silence(silence), processing(rested));
    CHECK(rested.at_rest());
    CHECK(same_sound(play(sound, processing(rested, later)), expected));

    Chain cleared(list, {});
    play(sound, processing(cleared));
    CHECK_FALSE(cleared.at_rest());
    cleared.clear();
    CHECK(same_sound(play(sound, processing(cleared, later)), expected));
}

/// Every part that runs on the audio thread.
struct Rack {
    Chain chain{one_of_each(), {}};
    dsp::SweptFilter held{dsp::FilterKind::highpass, {}};
    dsp::SweptFilter swept{dsp::FilterKind::lowpass, {}};
    dsp::LevelDuck duck{{}, {}};
    mastering::Mastering master{{{}, {20}, LimiterSettings{}, 0.5}, {}};

    void process(StereoBlock block, Frame first) {
        held.process(block, first, dsp::Ramp::steady(300));
        swept.process(block, first, dsp::Ramp::over({0, 1'000'000}, 9000, 500, dsp::Shape::exponential));
        chain.process(block, first);
        duck.process(block, block.left);
        master.process(AudioBlock::of(block));
    }
};

TEST_CASE("Nothing allocates while it processes") {
    Rack rack;
    CHECK(allocations_in([] { const StereoBuffer buffer(1); }) == 2);
    CHECK(allocations_in([] { const Signal signal(1); }) == 1);
    std::int64_t count = 0;
    const auto process = [&](StereoBlock block, Frame first) {
        count += allocations_in([&] { rack.process(block, first); });
    };
    play(with_a_gap(1).then_silence(48'000), process, {1});
    CHECK(count == 0);
}

TEST_CASE("No tail decays into denormals, even while the other side keeps its effect awake") {
    const Stereo sound = stereo_noise(1000).then({Signal(240'000), noise(240'000)});
    const auto underflows = [&](const Process& process) {
        std::feclearexcept(FE_UNDERFLOW);
        play(sound, process);
        return std::fetestexcept(FE_UNDERFLOW) != 0;
    };
    for (const EffectSettings& effect : one_of_each()) {
        CAPTURE(effect.index());
        Chain chain({effect}, {});
        CHECK_FALSE(underflows(processing(chain)));
    }
    Rack rack;
    CHECK_FALSE(underflows([&](StereoBlock block, Frame first) {
        if (first > 0) block.clear();
        rack.process(block, first);
    }));
}

}  // namespace
}  // namespace mixdown::test
