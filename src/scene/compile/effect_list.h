#pragma once

#include "scene/compile/files.h"
#include "scene/compile/values.h"

namespace mixdown::scene {

struct ReadEffects {
    mixer::EffectPlan plan;  ///< A voice's has only its list.
    double pitch_shift = 1;
};

/// Where a list of effects runs.
struct EffectSite {
    Files& files;
    SampleRate rate;

    // For a bus.
    std::optional<mixer::BusId> bus;
    const KeyframeReader* keys = nullptr;
};

/// The enabled effects in `entry`, in the order in which they run.
ReadEffects read_effects(const Context& context, const Entry& entry, const EffectSite& site);

}  // namespace mixdown::scene
