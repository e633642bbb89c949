// Turns down the highs while they are over a threshold.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct DeesserSettings {
    Hertz frequency{6000};
    Decibels threshold{-30};
    Decibels range{12};
    bool operator==(const DeesserSettings&) const = default;
};

Descriptor describe(DeesserSettings& settings);
Traits traits(const DeesserSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const DeesserSettings& settings, const Placement& placement);

}  // namespace mixdown::effects
