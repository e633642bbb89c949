// A second voice, a little late and wavering in pitch.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct ChorusSettings {
    Hertz speed{0.8};
    double depth = 0.5;
    double mix = 0.5;
    bool operator==(const ChorusSettings&) const = default;
};

Descriptor describe(ChorusSettings& settings);
Traits traits(const ChorusSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const ChorusSettings& settings, const Placement& placement);

}  // namespace mixdown::effects
