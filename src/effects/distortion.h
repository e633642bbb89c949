// A gain into a curve that clips at full scale.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct DistortionSettings {
    enum class Shape : std::uint8_t { soft, hard };
    Decibels drive{12};
    Shape shape = Shape::soft;
    double mix = 1;
    bool operator==(const DistortionSettings&) const = default;
};

Descriptor describe(DistortionSettings& settings);
Traits traits(const DistortionSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const DistortionSettings& settings, const Placement& placement);

}  // namespace mixdown::effects
