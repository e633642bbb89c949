#pragma once

#include "effects/settings.h"
#include "scene/time/context.h"

namespace mixdown::scene {

struct ReadEffects {
    effects::EffectList list;
    double pitch_shift = 1;
};

enum class EffectHost : std::uint8_t { voice, bus };

/// The enabled effects in `entry`, in the order in which they run, for a signal at `rate`.
ReadEffects read_effects(const Context& context, const Entry& entry, EffectHost host, SampleRate rate);

}  // namespace mixdown::scene
