// The sound of a room.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct ReverbSettings {
    Seconds decay{2.2};    ///< RT60 at 500 Hz.
    double damping = 0.5;  ///< 0..1: how much sooner the highs die away.
    Seconds predelay{0.02};
    double size = 1;  ///< The scale of the room's delays; only a preset sets it.
    double width = 1;
    double mix = 0.3;
    bool operator==(const ReverbSettings&) const = default;
};

Descriptor describe(ReverbSettings& settings);
Traits traits(const ReverbSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const ReverbSettings& settings, const Placement& placement);

}  // namespace mixdown::effects
