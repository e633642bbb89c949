#pragma once

#include "effects/settings.h"
#include "scene/context.h"

namespace mixdown::scene {

struct EffectList {
    effects::List list;
    double pitch_shift = 1;
};

enum class EffectHost : std::uint8_t { voice, bus };

/// The enabled effects in `entry`, in the order in which they run, for a signal at `rate`.
EffectList read_effects(const Context& context, const Entry& entry, EffectHost host, SampleRate rate);

}  // namespace mixdown::scene
