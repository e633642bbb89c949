// Where the frames that ffmpeg has decoded belong. Its WAV output has no timestamps, so they come as a list beside it.
#pragma once

#include "audio/codecs/timing.h"
#include "audio/ffmpeg/sound_tracks.h"

namespace mixdown::audio {

/// `stamps` is the output of ffmpeg's framecrc format for the same frames as `decoded`, at one byte a sample.
Timing track_timing(const Sound& decoded, const Bytes& stamps, const SoundTracks& file, const SoundTrack& track);

/// For a CAF file whose packet table counts an encoder's priming and padding, which ffmpeg may leave in.
std::optional<Timing> caf_timing(const Sound& decoded, const Bytes& file);

}  // namespace mixdown::audio
