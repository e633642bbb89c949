// Lowering steady noise and hum.
#pragma once

#include "dsp/noise_floor.h"

namespace mixdown::dsp {

/// Nothing is lowered by more than `reduction`. It takes constant memory and adds no delay.
std::unique_ptr<SoundStream> denoise(std::unique_ptr<SoundStream> input, std::shared_ptr<const NoiseSpectra> noise,
                                     Decibels reduction, SampleRate rate);

}  // namespace mixdown::dsp
