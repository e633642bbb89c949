// Turns down what stays under a threshold.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct GateSettings {
    Decibels threshold{-45};
    Decibels range{40};
    Seconds attack{0.002};
    Seconds hold{0.05};
    Seconds release{0.1};
    std::optional<std::size_t> key;
    bool operator==(const GateSettings&) const = default;
};

Descriptor describe(GateSettings& settings);
Traits traits(const GateSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const GateSettings& settings, const Placement& placement);

}  // namespace mixdown::effects
