// Turns down what is over a threshold.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct CompressorSettings {
    Decibels threshold{-18};
    double ratio = 4;
    Seconds attack{0.01};
    Seconds release{0.1};
    Decibels knee{0};
    Decibels makeup{0};
    std::optional<std::size_t> key;
    bool operator==(const CompressorSettings&) const = default;
};

Descriptor describe(CompressorSettings& settings);
Traits traits(const CompressorSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const CompressorSettings& settings, const Placement& placement);

}  // namespace mixdown::effects
