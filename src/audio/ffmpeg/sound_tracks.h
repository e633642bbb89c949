// What a container declares about its sound, as ffprobe tells it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audio/ffmpeg/run.h"
#include "base/paths.h"

namespace mixdown::audio {

/// Times are in seconds, on the container's clock.
struct SoundTrack {
    std::string codec;
    std::int64_t hz = 0;
    std::int64_t channels = 0;
    double tick = 0;            ///< What its timestamps are rounded to.
    std::optional<double> end;  ///< Where the container says that the encoder's padding begins.

    [[nodiscard]] bool lossless() const { return codec.starts_with("pcm_") || codec == "alac" || codec == "flac"; }
};

struct SoundTracks {
    FfmpegResult outcome;
    std::vector<SoundTrack> tracks;
    std::optional<double> picture_start;  ///< The first frame that is shown. A cover is no picture.
    /// The frames between an encoder's priming and its padding, by Apple's iTunSMPB tag.
    std::optional<std::int64_t> gapless_frames;
    std::string timecode;    ///< Of its first frame, if it has one...
    std::string frame_rate;  ///< ...and the rate that this counts in, as a fraction.
    bool is_guess = false;   ///< Little in the file speaks for the format that ffprobe took it for.
};

SoundTracks probe_sound_tracks(const Path& path);

}  // namespace mixdown::audio
