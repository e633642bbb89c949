// Lowering steady noise and hum, which are learned from the sound itself.
#pragma once

#include <memory>

#include "dsp/sound_stream.h"

namespace mixdown::dsp {

/// Reads the input's `frames` once to learn the noise, and again as the result is read. Nothing is lowered by more than
/// `reduction`. It takes constant memory and adds no delay.
StreamFactory denoise(StreamFactory open_input, Frames frames, Decibels reduction, SampleRate rate);

}  // namespace mixdown::dsp
