// Rides the gain from phrase to phrase. audio/prepare/leveler.h has the method.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct LevelerSettings {
    static constexpr bool kWholeClip = true;

    Decibels range{12};

    bool operator==(const LevelerSettings&) const = default;
};

Descriptor describe(LevelerSettings& settings);
Traits traits(const LevelerSettings& settings, SampleRate rate);

}  // namespace mixdown::effects
