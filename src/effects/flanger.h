// A comb of notches that sweeps up and down.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct FlangerSettings {
    Hertz speed{0.8};
    double depth = 0.5;
    double feedback = 0.4;
    double mix = 0.5;
    bool operator==(const FlangerSettings&) const = default;
};

Descriptor describe(FlangerSettings& settings);
Traits traits(const FlangerSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const FlangerSettings& settings, const Placement& placement);

}  // namespace mixdown::effects
