// Lowering steady noise and hum.
#pragma once

#include <functional>

#include "dsp/noise_floor.h"

namespace mixdown::dsp {

/// The noise at a frame of the input.
using NoiseAt = std::function<const NoiseSpectra&(Frame)>;

/// Nothing is lowered by more than `reduction`. It takes constant memory and adds no delay.
std::unique_ptr<SoundStream> denoise(std::unique_ptr<SoundStream> input, NoiseAt noise, Decibels reduction,
                                     SampleRate rate);

}  // namespace mixdown::dsp
