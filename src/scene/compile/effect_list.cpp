#include "scene/compile/effect_list.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

void read_parameters(const Context& context, const Object& object, const std::vector<effects::Parameter>& parameters,
                     SampleRate rate);

/// Puts the value of `entry`, if it has a sound one, in the place of a parameter's default.
struct ParameterReader {
    const Context& context;
    Entry entry;
    SampleRate rate;  ///< The one at which the effect runs.

    void operator()(bool* flag) const { *flag = entry.flag().value_or(*flag); }
    void operator()(const effects::KeyInput& /*input*/) const {}
    void operator()(const effects::ResponseFile& /*file*/) const {}
    void operator()(double* value) const { *value = entry.number().value_or(*value); }
    void operator()(Decibels* level) const { (*this)(&level->value); }
    void operator()(Hertz* frequency) const { (*this)(&frequency->value); }
    void operator()(Seconds* time) const { *time = read_seconds(context, entry).value_or(*time); }

    void operator()(const effects::WholeFrames& time) const {
        const SampleRate output = context.clock.rate;
        const Rational length =
            read_length(context, entry).value_or(Rational(output.hz * time.default_milliseconds, 1000));
        if (length.nearest() < 1) entry.refuse(std::string(time.too_short));
        *time.frames = std::max<Frames>((length * Rational(rate.hz, output.hz)).nearest(), 1);
    }

    void operator()(const effects::Choice& choice) const {
        if (const std::optional<std::size_t> value = entry.word()) choice.choose(*value);
    }

    void operator()(const effects::ObjectList& list) const {
        if (!entry.expect(Kind::list)) return;
        for (const Node node : entry.node)
            read_parameters(context, Object(entry.part(node), list.element), list.append(), rate);
    }
};

void read_parameters(const Context& context, const Object& object, const std::vector<effects::Parameter>& parameters,
                     SampleRate rate) {
    for (const effects::Parameter& parameter : parameters) {
        std::visit(ParameterReader{context, object[key_spelled(parameter.name)], rate}, parameter.binding);
    }
}

/// The defaults of the effect's type, against which its members are checked.
std::optional<effects::EffectSettings> checked_defaults(const Context& context, Object& effect) {
    static const effects::EffectList defaults = effects::default_effects();
    const std::optional<std::size_t> type = effect[Key::type].word();
    const WordList& types = effect_form().find(Key::type, use::kAny)->words;
    if (effect.node() && !effect.has(Key::type)) {
        context.faults.error(effect.node(),
                             fmt::format(R"(an effect needs a "type": {})", fmt::join(types.texts(), ", ")));
    }
    effect.check(type ? use::variant(*type) : use::kAny, type ? types[*type] : "");
    if (!type) return std::nullopt;
    return defaults[*type];
}

void check_host(const Entry& type, const effects::Descriptor& descriptor, EffectHost host) {
    const bool on_bus = host == EffectHost::bus;
    if (descriptor.hosts != (on_bus ? effects::Hosts::voices_only : effects::Hosts::buses_only)) return;
    type.refuse(fmt::format("{} is for {} only{}{}", descriptor.name, on_bus ? "voices" : "buses",
                            descriptor.alternative.empty() ? "" : "; ", descriptor.alternative));
}

void apply_behaviours(const Behaviours& behaviours, effects::EffectSettings& settings) {
    if (auto* distortion = std::get_if<effects::DistortionSettings>(&settings)) {
        distortion->oversampled = behaviours.oversampled_distortion;
    }
}

}  // namespace

ReadEffects read_effects(const Context& context, const Entry& entry, EffectHost host, SampleRate rate) {
    ReadEffects result;
    if (!entry.expect(Kind::list)) return result;
    effects::EffectList enabled;
    std::vector<std::pair<double, std::size_t>> ranks;
    for (const Node node : entry.node) {
        Object effect(node, effect_form(), context.faults);
        std::optional<effects::EffectSettings> settings = checked_defaults(context, effect);
        const bool on = effect[Key::enabled].flag().value_or(true);
        const double priority = effect[Key::priority].number().value_or(0);
        if (!settings) continue;
        const effects::Descriptor descriptor = effects::descriptor_of(*settings);
        check_host(effect[Key::type], descriptor, host);
        read_parameters(context, effect, descriptor.parameters, rate);
        apply_behaviours(context.behaviours, *settings);
        if (!on) continue;
        if (const auto* shift = std::get_if<effects::PitchShiftSettings>(&*settings)) {
            result.pitch_shift = std::clamp(result.pitch_shift * shift->ratio, 1e-6, 1e6);
        } else {
            ranks.emplace_back(-priority, enabled.size());
            enabled.push_back(std::move(*settings));
        }
    }
    std::sort(ranks.begin(), ranks.end());
    for (const auto& rank : ranks) result.list.push_back(std::move(enabled[rank.second]));
    return result;
}

}  // namespace mixdown::scene
