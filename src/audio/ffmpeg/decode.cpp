#include "audio/ffmpeg/decode.h"

#include <fmt/core.h>

#include "audio/codecs/formats.h"
#include "audio/ffmpeg/run.h"
#include "base/limits.h"

namespace mixdown::audio {
namespace {

Sound open_with_ffmpeg(const Path& path, const std::shared_ptr<ScratchFile>& scratch, int track) {
    const std::string name = text_of(path);
    FfmpegCall command("ffmpeg");
    command.add_local_input(name);
    command.add({"-nostdin", "-map", fmt::format("0:a:{}", track), "-map_metadata", "-1", "-t",
                 std::to_string(limits::kSeconds + 1)});
    command.add({"-c:a", "pcm_f32le", "-f", "wav", "pipe:1"});
    const std::int64_t start = scratch->appended();
    const FfmpegResult outcome =
        FfmpegProcess(command).finish([&](std::span<const std::byte> bytes) { scratch->append(bytes); });
    if (!outcome.found) {
        throw_unreadable(name, "it is not WAV, AIFF, FLAC, Ogg or MP3; other formats need ffmpeg on the PATH");
    }
    std::optional<Sound> sound;
    if (outcome.succeeded) sound = open_sound({scratch, start, scratch->appended() - start, name});
    if (!sound) {
        const bool picture_only = outcome.complaint.find("matches no streams") != std::string::npos;
        throw_unreadable(name, picture_only
                                   ? "it has no sound track"
                                   : fmt::format("it is damaged or not a sound file (ffmpeg: {})", outcome.complaint));
    }
    sound->portable = false;
    if (!outcome.complaint.empty()) {
        sound->warnings.push_back(about(name, fmt::format("is damaged or truncated (ffmpeg: {})", outcome.complaint)));
    }
    return *sound;
}

}  // namespace

Sound open_sound_file(const Path& path, const Bytes& bytes, const std::shared_ptr<ScratchFile>& scratch,
                      std::optional<int> track) {
    std::optional<Sound> sound = open_sound(bytes);
    return sound ? std::move(*sound) : open_with_ffmpeg(path, scratch, track.value_or(0));
}

}  // namespace mixdown::audio
