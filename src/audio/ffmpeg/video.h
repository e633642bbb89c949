// Putting a mix under a picture, with ffprobe and ffmpeg.
#pragma once

#include <cstdint>

#include "audio/output/output_file.h"
#include "base/paths.h"

namespace mixdown::audio {

/// In lowest terms, and above 0.
struct Fraction {
    std::int64_t numerator = 1;
    std::int64_t denominator = 1;
    bool operator==(const Fraction&) const = default;
};

struct VideoTiming {
    Fraction frame_rate;  ///< Frames a second.
    Fraction duration;    ///< Seconds, of the picture alone.
};

/// Throws InputError.
VideoTiming probe_video(const Path& video);

/// Whether the extension, in either case, is .mp4, .mov or .mkv.
bool is_video_name(const Path& path);

/// Writes the picture of `video`, as it is, to `output`, whose name must be a video's, with the sound of the WAV file
/// that an OutputFile has written to `wav`. The sound starts with the picture's first frame. Throws OutputError.
void mux_video(const Path& video, const platform::File& wav, OutputFile& output);

}  // namespace mixdown::audio
