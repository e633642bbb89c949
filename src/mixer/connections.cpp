#include "mixer/connections.h"

#include <concepts>

namespace mixdown::mixer {
namespace {

template <typename Type, typename... Types>
concept OneOf = (std::same_as<Type, Types> || ...);

/// A new kind of action does not compile until it is listed here, or has functions of its own below.
template <typename Type>
concept Unconnecting = OneOf<Type, Start, SetValue, SetVector, SetEnvelope, SetResampler, SetClips, SetEffectValue,
                             Announce, Stop, Pause, Resume, RunOut>;

std::optional<Connections> connections_of(const Unconnecting auto& /*action*/) { return std::nullopt; }

std::optional<Connections> connections_of(const SetParent& set) {
    return Connections{set.bus, Connections::Kind::parent, {set.parent}};
}

std::optional<Connections> connections_of(const SetSends& set) {
    Connections made{set.bus, Connections::Kind::sends};
    for (const Send& send : *set.sends) made.others.push_back(send.to);
    return made;
}

std::optional<Connections> connections_of(const SetDucks& set) {
    Connections made{set.bus, Connections::Kind::level_ducks};
    for (const DuckSettings& duck : *set.list) {
        if (std::holds_alternative<dsp::LevelDuckSettings>(duck.mode)) made.others.push_back(duck.by);
    }
    return made;
}

std::optional<Connections> connections_of(const SetEffects& set) {
    return Connections{set.bus, Connections::Kind::key_inputs, set.plan->key_buses};
}

bool is_filter(ScalarControl control) {
    switch (control) {
        case ScalarControl::lowpass:
        case ScalarControl::highpass:
        case ScalarControl::lfe: return true;
        case ScalarControl::gain:
        case ScalarControl::pan:
        case ScalarControl::azimuth:
        case ScalarControl::pitch:
        case ScalarControl::hz:
        case ScalarControl::audible: break;
    }
    return false;
}

}  // namespace

std::optional<Connections> Connections::of(const Action& action) {
    return std::visit([](const auto& one) { return connections_of(one); }, action);
}

std::optional<BusId> gives_state_to(const Action& action) {
    if (const auto* set = std::get_if<SetValue>(&action); set != nullptr && is_filter(set->control)) {
        return static_cast<BusId>(set->target.index);
    }
    const auto* effects = std::get_if<SetEffects>(&action);
    return effects != nullptr && !effects->plan->list.empty() ? std::optional(effects->bus) : std::nullopt;
}

}  // namespace mixdown::mixer
