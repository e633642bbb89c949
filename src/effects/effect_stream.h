// A voice's effects, as a stage of its prepared clip.
#pragma once

#include "dsp/sound_stream.h"
#include "effects/settings.h"

namespace mixdown::effects {

/// Runs `list`, which has no WholeClipEffect, over a stream of 1, 2, 6 or 8 channels. Mono becomes stereo if the list
/// widens.
std::unique_ptr<dsp::SoundStream> open_stream(EffectList list, SampleRate rate,
                                              std::unique_ptr<dsp::SoundStream> input);

}  // namespace mixdown::effects
