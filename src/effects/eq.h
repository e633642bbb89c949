// A parametric equaliser.
#pragma once

#include <vector>

#include "effects/effect.h"

namespace mixdown::effects {

struct EqBand {
    enum class Shape : std::uint8_t { bell, low_shelf, high_shelf, lowpass, highpass, bandpass, notch };
    static constexpr Range kFrequencies{10, 192'000};
    static constexpr Range kQualities{0.025, 100};

    Shape shape = Shape::bell;
    Hertz frequency{1000};
    Decibels gain{0};
    double q = 0.7071067811865476;
    bool operator==(const EqBand&) const = default;
};

struct EqSettings {
    std::vector<EqBand> bands;
    bool operator==(const EqSettings&) const = default;
};

Descriptor describe(EqSettings& settings);
Traits traits(const EqSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const EqSettings& settings, const Placement& placement);

}  // namespace mixdown::effects
