#include "scene/compile/effect_list.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <set>

#include "base/limits.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

/// One effect as it is being read.
struct EffectReading {
    const Context& context;
    const EffectSite& site;
    mixer::EffectName name = mixer::kUnnamed;
    std::vector<std::pair<effects::MovingParameter, dsp::ControlValue>> moving;
    std::vector<mixer::BusId>& key_buses;
};

void read_parameters(EffectReading& reading, const Object& object, const std::vector<effects::Parameter>& parameters,
                     std::optional<std::size_t> element = {});

/// Puts the value of `entry`, if it has a sound one, in the place of a parameter's default.
struct ParameterReader {
    EffectReading& reading;
    const effects::Parameter& parameter;
    std::optional<std::size_t> element;
    Node owner;
    Entry entry;

    void operator()(bool* flag) const { *flag = entry.flag().value_or(*flag); }
    void operator()(double* value) const {
        if (!read_keys(*value)) *value = entry.number().value_or(*value);
        note_constant(*value);
    }
    void operator()(Decibels* level) const { (*this)(&level->value); }
    void operator()(Hertz* frequency) const { (*this)(&frequency->value); }
    void operator()(Seconds* time) const {
        if (!read_keys(time->value)) *time = read_seconds(reading.context, entry).value_or(*time);
        note_constant(time->value);
    }

    void operator()(const effects::WholeFrames& time) const {
        const SampleRate output = reading.context.clock.rate;
        const Rational length =
            read_length(reading.context, entry).value_or(Rational(output.hz * time.default_milliseconds, 1000));
        if (length.nearest() < 1) entry.refuse(std::string(time.too_short));
        *time.frames = std::max<Frames>((length * Rational(reading.site.rate.hz, output.hz)).nearest(), 1);
    }

    void operator()(const effects::Choice& choice) const {
        if (const std::optional<std::size_t> value = entry.word()) choice.choose(*value);
    }

    void operator()(const effects::ObjectList& list) const {
        if (!entry.expect(Kind::list)) return;
        std::size_t index = 0;
        for (const Node node : entry.node)
            read_parameters(reading, Object(entry.part(node), list.element), list.append(), index++);
    }

    void operator()(const effects::KeyInput& input) const {
        if (entry && !reading.site.bus) {
            entry.refuse(R"(only an effect on a bus can follow another bus; a voice's effects run before it plays)");
        } else if (const std::optional<mixer::BusId> bus = reading.context.names.bus(entry)) {
            std::vector<mixer::BusId>& buses = reading.key_buses;
            *input.index = std::ranges::find(buses, *bus) - buses.begin();
            if (*input.index == buses.size()) buses.push_back(*bus);
        }
    }

    void operator()(const effects::ResponseFile& file) const {
        if (!entry) return reading.context.faults.error(owner, "this effect needs a " + in_quotes(parameter.name));
        *file.response = reading.site.files.response(entry, reading.site.rate);
    }

    [[nodiscard]] bool movable() const { return parameter.mobility == effects::Mobility::movable; }

    /// False if the value has no keys. `first` gets the first key's value.
    bool read_keys(double& first) const {
        if (!movable() || !entry.node.is(Kind::list)) return false;
        if (!reading.site.bus) {
            entry.refuse(
                "only an effect on a bus or the master takes keyframes; a voice's effects run before it plays");
        } else if (const std::optional<Motion> motion = reading.site.keys->scalar(entry)) {
            first = motion->value.constant;
            reading.moving.push_back({{0, parameter.name, element.value_or(0)}, motion->value});
        }
        return true;
    }

    /// An effect that has an id may have its constants moved by a `set`.
    void note_constant(double value) const {
        const bool settable = movable() && reading.name != mixer::kUnnamed && !element;
        if (settable && !entry.node.is(Kind::list)) reading.moving.push_back({{0, parameter.name}, {value}});
    }
};

void read_parameters(EffectReading& reading, const Object& object, const std::vector<effects::Parameter>& parameters,
                     std::optional<std::size_t> element) {
    for (const effects::Parameter& parameter : parameters) {
        std::visit(ParameterReader{reading, parameter, element, object.node(), object[key_spelled(parameter.name)]},
                   parameter.binding);
    }
}

mixer::EffectName read_effect_name(const Context& context, const Entry& id, std::size_t type,
                                   std::optional<mixer::BusId> bus) {
    const std::optional<std::string_view> text = id.name();
    if (!text) return mixer::kUnnamed;
    const std::optional<std::uint32_t> name = context.names.effects.find(*text);
    if (!bus) {
        id.refuse(R"(only an effect on a bus or the master can have an "id"; a voice's effects run before it plays)");
    } else if (context.names.buses.find(*text) || *text == kListenerName) {
        id.refuse(in_quotes(*text) + " is taken: ids, buses, master and listener share one set of names");
    } else if (!name) {
        id.refuse("an effect's id has to stand in the scene before a control event can use it");
    } else if (context.names.effects[*name].bus != *bus || context.names.effects[*name].type != type) {
        id.refuse(in_quotes(*text) + " is taken by an effect of another type, or on another bus");
    } else {
        return *name;
    }
    return mixer::kUnnamed;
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

void check_host(const Entry& type, const effects::Descriptor& descriptor, bool on_bus) {
    if (descriptor.hosts != (on_bus ? effects::Hosts::voices_only : effects::Hosts::buses_only)) return;
    type.refuse(fmt::format("{} is for {} only{}{}", descriptor.name, on_bus ? "voices" : "buses",
                            descriptor.alternative.empty() ? "" : "; ", descriptor.alternative));
}

}  // namespace

ReadEffects read_effects(const Context& context, const Entry& entry, const EffectSite& site) {
    ReadEffects result;
    if (!entry.expect(Kind::list)) return result;

    if (entry.node.count() > limits::kEffects) {
        entry.refuse(fmt::format("more than {} effects, which is the limit for one list", limits::kEffects));
        return result;
    }

    struct Enabled {
        double priority;
        effects::EffectSettings settings;
        mixer::EffectName name;
        decltype(EffectReading::moving) moving;
    };
    mixer::EffectPlan& plan = result.plan;
    std::vector<Enabled> enabled;
    std::set<mixer::EffectName> names;
    for (const Node node : entry.node) {
        Object effect(node, effect_form(), context.faults);
        std::optional<effects::EffectSettings> settings = checked_defaults(context, effect);
        const bool on = effect[Key::enabled].flag().value_or(true);
        const double priority = effect[Key::priority].number().value_or(0);
        if (!settings) continue;

        const effects::Descriptor descriptor = effects::descriptor_of(*settings);
        check_host(effect[Key::type], descriptor, site.bus.has_value());
        std::vector<mixer::BusId> unused_keys;
        EffectReading reading{context,
                              site,
                              read_effect_name(context, effect[Key::id], settings->index(), site.bus),
                              {},
                              on ? plan.key_buses : unused_keys};
        if (reading.name != mixer::kUnnamed && !names.insert(reading.name).second)
            effect[Key::id].refuse("another effect in this list has that id");
        read_parameters(reading, effect, descriptor.parameters);
        if (!on) continue;

        if (const auto* shift = std::get_if<effects::PitchShiftSettings>(&*settings)) {
            result.pitch_shift = std::clamp(result.pitch_shift * shift->ratio, 1e-6, 1e6);
        } else {
            enabled.push_back({priority, std::move(*settings), reading.name, std::move(reading.moving)});
        }
    }

    std::vector<Enabled*> order;
    order.reserve(enabled.size());
    for (Enabled& effect : enabled) order.push_back(&effect);
    std::ranges::stable_sort(order, std::greater<>(), &Enabled::priority);
    for (Enabled* effect : order) {
        for (auto [parameter, value] : effect->moving) {
            parameter.effect = plan.list.size();
            plan.moving.push_back(parameter);
            plan.values.push_back({value, effect->name});
        }
        plan.list.push_back(std::move(effect->settings));
    }
    if (plan.moving.size() > mixer::EffectPlan::kMostMoving) {
        entry.refuse(fmt::format("more than {} of these effects' parameters can move, which is the limit for one bus",
                                 mixer::EffectPlan::kMostMoving));
    }
    if (plan.key_buses.size() > mixer::EffectPlan::kMostKeyBuses) {
        entry.refuse(fmt::format("these effects follow more than {} buses, which is the limit",
                                 mixer::EffectPlan::kMostKeyBuses));
    }
    return result;
}

}  // namespace mixdown::scene
