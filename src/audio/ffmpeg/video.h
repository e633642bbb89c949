// Putting a mix under a picture, with ffmpeg.
#pragma once

#include <string>
#include <vector>

#include "audio/ffmpeg/picture.h"
#include "audio/output/sound_writer.h"

namespace mixdown::audio {

enum class VideoContainer : std::uint8_t { mp4, mov, matroska, webm };

struct VideoFormat {
    VideoContainer container;
    std::string_view extension;
    const char* a_file;  ///< For messages.
    const char* muxer;
    std::string_view sound;  ///< The extension of the format in which it takes the mix.
    int least_usual_bitrate = 0;
};

inline constexpr VideoFormat kVideoFormats[] = {
    {VideoContainer::mp4, ".mp4", "an MP4 file", "mp4", ".m4a", 320'000},
    {VideoContainer::mov, ".mov", "a QuickTime file", "mov", ".wav"},
    {VideoContainer::matroska, ".mkv", "a Matroska file", "matroska", ".wav"},
    {VideoContainer::webm, ".webm", "a WebM file", "webm", ".opus"},
};

/// By the extension, in either case. Null if it is no video's.
const VideoFormat* video_format_for(const Path& path);
inline bool is_video_name(const Path& path) { return video_format_for(path) != nullptr; }
/// Such as ".mp4, .mov or .mkv".
std::string video_extensions_in_words();

enum class TrackRole : std::uint8_t { main, dub, description, commentary };

/// A mix, as a video takes it.
struct VideoTrack {
    const platform::File& file;  ///< In the VideoFormat's `sound`.
    PcmFormat format;
    SampleRate rate;
    std::string language;
    std::string title;
    TrackRole role = TrackRole::main;
};

struct VideoSound {
    std::vector<VideoTrack> tracks;  ///< The first is the default.
    Metadata metadata;               ///< What it has replaces the video's own. Its frames are the first track's.
    bool keep_old_sound = false;
};

/// Throws InputError unless ffmpeg can put that picture into that container, and do so rightly.
void require_muxer(const VideoFacts& video, const VideoFormat& format);

/// Writes `video` to `output`, whose name must be a video's, with its picture untouched and with `sound` from the first
/// frame that is shown. Returns a warning on each thing that could not be kept as it was. Throws OutputError.
std::vector<std::string> mux_video(const VideoFacts& video, const VideoSound& sound, OutputFile& output);

}  // namespace mixdown::audio
