// Putting a mix under a picture, with ffprobe and ffmpeg.
#pragma once

#include <cstdint>

#include "audio/output/output_file.h"
#include "base/paths.h"
#include "base/rational.h"

namespace mixdown::audio {

/// Both are above 0.
struct VideoTiming {
    Rational frame_rate;  ///< Frames a second.
    Rational duration;    ///< Seconds, of the picture alone.
};

/// Throws InputError.
VideoTiming probe_video(const Path& video);

/// Whether the extension, in either case, is .mp4, .mov or .mkv.
bool is_video_name(const Path& path);

/// Writes the picture of `video`, as it is, to `output`, whose name must be a video's, with the sound of the WAV file
/// that an OutputFile has written to `wav`. The sound starts with the picture's first frame. Throws OutputError.
void mux_video(const Path& video, const platform::File& wav, OutputFile& output);

}  // namespace mixdown::audio
