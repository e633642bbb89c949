// Learning the spectrum of a recording's steady noise from the recording itself.
#pragma once

#include <vector>

#include "dsp/sound_stream.h"
#include "dsp/stft.h"

namespace mixdown::dsp {

inline constexpr Seconds kNoiseWindow{0.032};
/// The noise is learned from this many glimpses at most, spread evenly, so a long sound takes no more work.
inline constexpr Frames kMostGlimpses = 256;
Frames glimpse_frames(SampleRate rate);

/// For each channel, the mean power in each bin of a WindowedFft of kNoiseWindow.
using NoiseSpectra = std::vector<Buffer<float>>;

/// It is 0 where there is too little sound to learn from.
NoiseSpectra learn_noise_floor(std::unique_ptr<SoundStream> input, Frames frames, SampleRate rate);

}  // namespace mixdown::dsp
