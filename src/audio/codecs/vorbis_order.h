// The order of channels in Vorbis (Vorbis I, section 4.3.9) and in Opus.
#pragma once

#include "audio/codecs/sound.h"

namespace mixdown::audio {

/// None for mono, stereo and more than eight.
Speakers vorbis_speakers(int channels);

/// The place of a mix's `channel` in a Vorbis stream.
int vorbis_place(Layout layout, int channel);

}  // namespace mixdown::audio
