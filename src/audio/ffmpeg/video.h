// Putting a mix under a picture, with ffmpeg.
#pragma once

#include <string>
#include <vector>

#include "audio/ffmpeg/picture.h"
#include "audio/output/sound_writer.h"

namespace mixdown::audio {

enum class VideoContainer : std::uint8_t { mp4, mov, matroska };

struct VideoFormat {
    VideoContainer container;
    std::string_view extension;
    const char* a_file;  ///< For messages.
    const char* muxer;
    std::string_view sound;  ///< The extension of the format in which it takes the mix.
};

inline constexpr VideoFormat kVideoFormats[] = {
    {VideoContainer::mp4, ".mp4", "an MP4 file", "mp4", ".m4a"},
    {VideoContainer::mov, ".mov", "a QuickTime file", "mov", ".wav"},
    {VideoContainer::matroska, ".mkv", "a Matroska file", "matroska", ".wav"},
};

/// By the extension, in either case. Null if it is no video's.
const VideoFormat* video_format_for(const Path& path);
inline bool is_video_name(const Path& path) { return video_format_for(path) != nullptr; }
/// Such as ".mp4, .mov or .mkv".
std::string video_extensions_in_words();

/// The mix, as a video takes it.
struct VideoSound {
    const platform::File& file;  ///< In the VideoFormat's `sound`.
    PcmFormat format;
    SampleRate rate;
    const Metadata& metadata;  ///< What it has replaces the video's own.
    bool keep_old_sound = false;
};

/// Throws InputError unless ffmpeg can do that rightly.
void require_muxer();

/// Writes `video` to `output`, whose name must be a video's, with its picture untouched and with `sound` from the first
/// frame that is shown. Returns a warning on each thing that could not be kept as it was. Throws OutputError.
std::vector<std::string> mux_video(const VideoFacts& video, const VideoSound& sound, OutputFile& output);

}  // namespace mixdown::audio
