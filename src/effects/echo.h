// Repeats at a fixed interval, each quieter than the last.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct EchoSettings {
    Frames time = 0;  ///< At the rate that the effect runs at; at least 1.
    double feedback = 0.4;
    double mix = 0.5;
    bool operator==(const EchoSettings&) const = default;
};

Descriptor describe(EchoSettings& settings);
Traits traits(const EchoSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const EchoSettings& settings, const Placement& placement);

}  // namespace mixdown::effects
