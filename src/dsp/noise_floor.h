// Learning the spectrum of a recording's steady noise from the recording itself.
#pragma once

#include <vector>

#include "dsp/sound_stream.h"
#include "dsp/stft.h"

namespace mixdown::dsp {

/// For each channel, the noise's mean power in each bin of `analysis`. It is 0 where there is too little
/// sound to learn from.
std::vector<Buffer<float>> learn_noise_floor(std::unique_ptr<SoundStream> input, Frames frames, WindowedFft& analysis);

}  // namespace mixdown::dsp
