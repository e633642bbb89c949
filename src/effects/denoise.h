// Lowers steady noise and hum, which it learns from the whole clip. dsp/denoise.h has the method.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct DenoiseSettings {
    Decibels reduction{12};
    bool operator==(const DenoiseSettings&) const = default;
};

Descriptor describe(DenoiseSettings& settings);
Traits traits(const DenoiseSettings& settings, SampleRate rate);
dsp::StreamFactory open_stage(const DenoiseSettings& settings, SampleRate rate, Frames frames,
                              dsp::StreamFactory open_input);

}  // namespace mixdown::effects
