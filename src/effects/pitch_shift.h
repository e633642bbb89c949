// Varispeed. It is written as an effect, but the scene folds it into the voice's pitch, so it processes nothing.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct PitchShiftSettings {
    double ratio = 1;
    bool operator==(const PitchShiftSettings&) const = default;
};

Descriptor describe(PitchShiftSettings& settings);
Traits traits(const PitchShiftSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const PitchShiftSettings& settings, const Placement& placement);

}  // namespace mixdown::effects
