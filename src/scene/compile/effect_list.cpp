#include "scene/compile/effect_list.h"

#include <fmt/format.h>

#include <algorithm>

#include "effects/presets.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

/// Puts an object's members in place of the defaults.
class Parameters {
public:
    Parameters(const Context& context, const Object& object) : context_(context), object_(object) {}

    void take(Key key, double& value) const { value = object_[key].number().value_or(value); }
    void take(Key key, Decibels& value) const { take(key, value.value); }
    void take(Key key, Hertz& value) const { take(key, value.value); }
    void take(Key key, Seconds& value) const { value = read_seconds(context_, object_[key]).value_or(value); }

    [[nodiscard]] effects::EchoSettings echo(SampleRate rate) const {
        const SampleRate output = context_.clock.rate;
        const Rational time = read_length(context_, object_[Key::time]).value_or(Rational(output.hz, 4));
        if (time.nearest() < 1) object_[Key::time].refuse("an echo's time is at least one frame");
        effects::EchoSettings echo{.time = std::max<Frames>((time * Rational(rate.hz, output.hz)).nearest(), 1)};
        take(Key::feedback, echo.feedback);
        take(Key::mix, echo.mix);
        return echo;
    }

    [[nodiscard]] effects::ReverbSettings reverb() const {
        const std::optional<std::size_t> preset = object_[Key::preset].word();
        effects::ReverbSettings reverb =
            preset ? effects::reverb_presets()[*preset].settings : effects::ReverbSettings{};
        take(Key::decay, reverb.decay);
        take(Key::damping, reverb.damping);
        take(Key::predelay, reverb.predelay);
        take(Key::width, reverb.width);
        take(Key::mix, reverb.mix);
        return reverb;
    }

    [[nodiscard]] effects::DistortionSettings distortion() const {
        effects::DistortionSettings distortion;
        distortion.shape = object_[Key::shape].word_or(distortion.shape);
        take(Key::drive_db, distortion.drive);
        take(Key::mix, distortion.mix);
        return distortion;
    }

    [[nodiscard]] effects::CompressorSettings compressor() const {
        effects::CompressorSettings compressor;
        take(Key::threshold_db, compressor.threshold);
        take(Key::ratio, compressor.ratio);
        take(Key::attack, compressor.attack);
        take(Key::release, compressor.release);
        take(Key::knee_db, compressor.knee);
        take(Key::makeup_db, compressor.makeup);
        return compressor;
    }

    [[nodiscard]] effects::EqSettings eq() const {
        effects::EqSettings eq;
        const Entry bands = object_[Key::bands];
        if (!bands.expect(Kind::list)) return eq;
        for (const Node node : bands.node) {
            const Object object(bands.part(node), "a band");
            const Parameters parameters(context_, object);
            effects::EqBand& band = eq.bands.emplace_back();
            band.shape = object[Key::shape].word_or(band.shape);
            parameters.take(Key::hz, band.frequency);
            parameters.take(Key::gain_db, band.gain);
            parameters.take(Key::q, band.q);
        }
        return eq;
    }

    template <typename Settings>
    [[nodiscard]] Settings modulated() const {
        Settings settings;
        take(Key::hz, settings.speed);
        take(Key::depth, settings.depth);
        if constexpr (requires { settings.mix; }) take(Key::mix, settings.mix);
        if constexpr (requires { settings.feedback; }) take(Key::feedback, settings.feedback);
        if constexpr (requires { settings.duty; }) take(Key::duty, settings.duty);
        return settings;
    }

    /// For any type but pitch_shift.
    [[nodiscard]] effects::EffectSettings settings(EffectType type, SampleRate rate) const {
        switch (type) {
            case EffectType::echo: return echo(rate);
            case EffectType::reverb: return reverb();
            case EffectType::distortion: return distortion();
            case EffectType::compressor: return compressor();
            case EffectType::eq: return eq();
            case EffectType::chorus: return modulated<effects::ChorusSettings>();
            case EffectType::flanger: return modulated<effects::FlangerSettings>();
            default: return modulated<effects::TremoloSettings>();
        }
    }

private:
    const Context& context_;
    const Object& object_;
};

/// Checks the effect's members against its type.
std::optional<EffectType> checked_type(const Context& context, Object& effect) {
    const std::optional<std::size_t> word = effect[Key::type].word();
    const std::vector<std::string_view>& types = effect_form().find(Key::type, use::kAny)->words;
    if (effect.node() && !effect.has(Key::type)) {
        context.faults.error(effect.node(), fmt::format(R"(an effect needs a "type": {})", fmt::join(types, ", ")));
    }
    effect.check(word ? use::variant(*word) : use::kAny, word ? types[*word] : "");
    return word ? std::optional(static_cast<EffectType>(*word)) : std::nullopt;
}

}  // namespace

ReadEffects read_effects(const Context& context, const Entry& entry, EffectHost host, SampleRate rate) {
    ReadEffects result;
    if (!entry.expect(Kind::list)) return result;
    effects::EffectList enabled;
    std::vector<std::pair<double, std::size_t>> ranks;
    for (const Node node : entry.node) {
        Object effect(node, effect_form(), context.faults);
        const std::optional<EffectType> type = checked_type(context, effect);
        const bool on = effect[Key::enabled].flag().value_or(true);
        const double priority = effect[Key::priority].number().value_or(0);
        if (type == EffectType::pitch_shift) {
            if (host == EffectHost::bus)
                effect[Key::type].refuse(R"(pitch_shift is for voices only; a bus has a "pitch")");
            const double ratio = effect[Key::ratio].number().value_or(1);
            if (on) result.pitch_shift = std::clamp(result.pitch_shift * ratio, 1e-6, 1e6);
        } else if (type) {
            effects::EffectSettings settings = Parameters(context, effect).settings(*type, rate);
            if (!on) continue;
            ranks.emplace_back(-priority, enabled.size());
            enabled.push_back(std::move(settings));
        }
    }
    std::sort(ranks.begin(), ranks.end());
    for (const auto& rank : ranks) result.list.push_back(enabled[rank.second]);
    return result;
}

}  // namespace mixdown::scene
