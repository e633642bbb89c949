// Lowers steady noise and hum, which it learns from the whole file. dsp/denoise.h has the method.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct DenoiseSettings {
    static constexpr bool kWholeClip = true;

    Decibels reduction{12};
    bool operator==(const DenoiseSettings&) const = default;
};

Descriptor describe(DenoiseSettings& settings);
Traits traits(const DenoiseSettings& settings, SampleRate rate);

}  // namespace mixdown::effects
