// A gain that rises and falls.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct TremoloSettings {
    Hertz speed{5};
    double depth = 0.5;
    double duty = 0.5;
    bool operator==(const TremoloSettings&) const = default;
};

Descriptor describe(TremoloSettings& settings);
Traits traits(const TremoloSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const TremoloSettings& settings, const Placement& placement);

}  // namespace mixdown::effects
