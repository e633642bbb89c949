// Putting a mix under a picture, with ffmpeg.
#pragma once

#include <string>
#include <vector>

#include "audio/ffmpeg/picture.h"
#include "audio/output/sound_writer.h"

namespace mixdown::audio {

enum class VideoContainer : std::uint8_t { mp4, mov, matroska };

/// By the extension, in either case: .mp4, .mov or .mkv.
std::optional<VideoContainer> video_container_for(const Path& path);
inline bool is_video_name(const Path& path) { return video_container_for(path).has_value(); }

/// The mix, as a video takes it.
struct VideoSound {
    const platform::File& file;  ///< AAC in an M4A file for MP4, and otherwise a WAV file.
    PcmFormat format;
    SampleRate rate;
    const Metadata& metadata;  ///< What it has replaces the video's own.
    bool keep_old_sound = false;
};

/// Writes `video` to `output`, whose name must be a video's, with its picture untouched and with `sound` from the first
/// frame that is shown. Returns a warning on each thing that could not be kept as it was. Throws OutputError.
std::vector<std::string> mux_video(const VideoFacts& video, const VideoSound& sound, OutputFile& output);

}  // namespace mixdown::audio
