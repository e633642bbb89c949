// A voice's effects, as a stage of its prepared clip.
#pragma once

#include "dsp/sound_stream.h"
#include "effects/settings.h"

namespace mixdown::effects {

/// Runs `list` over a stream of 1, 2, 6 or 8 channels, whose sound lasts `input_frames`. Mono becomes stereo if the
/// list widens. The input is opened once, and again for each pass that a whole-clip effect makes, maybe during a
/// read().
std::unique_ptr<dsp::SoundStream> open_stream(const EffectList& list, SampleRate rate, Frames input_frames,
                                              dsp::StreamFactory open_input);

}  // namespace mixdown::effects
