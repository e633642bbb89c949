#include "audio/ffmpeg/decode.h"

#include <fmt/core.h>

#include <algorithm>

#include "audio/codecs/core_audio_layout.h"
#include "audio/codecs/formats.h"
#include "audio/ffmpeg/container_size.h"
#include "audio/ffmpeg/track_timing.h"
#include "audio/ffmpeg/version.h"
#include "base/errors.h"
#include "base/limits.h"
#include "base/text.h"

namespace mixdown::audio {
namespace {

void check_track(const std::string& name, std::optional<int> track, int tracks) {
    if (tracks == 0) throw_unreadable(name, "it has no sound track");
    if (!track || (*track >= 0 && *track < tracks)) return;
    throw InputError(
        about(name, fmt::format("has no sound track {}: it has {}, and track counts from 0", *track, tracks)));
}

bool is_all_text(const Bytes& bytes) {
    const std::string start = bytes.text(0, 4096);
    const auto is_control = [](unsigned char x) {
        return (x < ' ' && x != '\n' && x != '\r' && x != '\t') || x > 0xf4;
    };
    return start.find_first_of(" {<") != std::string::npos && std::none_of(start.begin(), start.end(), is_control);
}

/// Speech services send samples with no header, and their users save them under these names.
bool may_be_bare_pcm(const Path& path, const Bytes& bytes) {
    const std::string extension = extension_of(path);
    return (extension == ".wav" || extension == ".pcm" || extension == ".raw") && bytes.text(8, 4) != "WAVE";
}

/// Names the likeliest cause, which is seldom the one that ffmpeg gives.
[[noreturn]] void refuse_unknown_format(const Path& path, const Bytes& bytes, const FfmpegResult& outcome) {
    if (is_all_text(bytes)) {
        throw_unreadable(bytes.name, "it is text, not a sound file; a failed download leaves its error message there");
    }
    if (may_be_bare_pcm(path, bytes)) {
        throw_unreadable(bytes.name,
                         R"(it has no header; if it is bare PCM, play it as a "stream", with its "format", )"
                         R"("rate" and "channels")");
    }
    if (!outcome.found) {
        throw_unreadable(bytes.name,
                         "it is not WAV, AIFF, FLAC, Ogg or MP3; other formats need ffmpeg and ffprobe on the PATH");
    }
    require_ffmpeg(4, "reading " + in_quotes(bytes.name));
    throw_unreadable(bytes.name, fmt::format("it is damaged or not a sound file (ffmpeg: {})", outcome.complaint));
}

/// The samples go to standard output as WAV, and their timestamps to `stamps`.
FfmpegCall decoding_call(const Path& path, int index, const SoundTrack& track, const ScratchFile& stamps) {
    const std::string stream = fmt::format("0:a:{}", index);
    // Just over the limit, so that a longer file is refused. A limit in time would count from the file's own clock.
    const std::int64_t second_bytes = track.hz > 0 && track.channels > 0
                                          ? std::min<std::int64_t>(track.hz, 1 << 20) * track.channels * 4
                                          : std::int64_t{192'000} * 8 * 4;
    FfmpegCall call("ffmpeg");
    // A guessed layout would send a discrete channel to the LFE, which a fold-down drops.
    call.add({"-nostdin", "-y", "-copyts", "-guess_layout_max", "0"});
    call.add_local_input(text_of(path));
    call.add({"-map", stream, "-map_metadata", "-1", "-fs", std::to_string((limits::kSeconds + 1) * second_bytes)});
    call.add({"-c:a", "pcm_f32le", "-f", "wav", "pipe:1"});
    call.add({"-map", stream, "-c:a", "pcm_u8", "-f", "framecrc", "file:" + call.share(stamps.file())});
    return call;
}

Sound open_with_ffmpeg(const Path& path, const Bytes& bytes, const std::shared_ptr<ScratchFile>& scratch,
                       std::optional<int> wanted) {
    const std::string& name = bytes.name;
    const SoundTracks file = probe_sound_tracks(path);
    const bool doubtful = file.is_guess && may_be_bare_pcm(path, bytes);
    if (!file.outcome.succeeded || doubtful) refuse_unknown_format(path, bytes, file.outcome);
    check_track(name, wanted, static_cast<int>(file.tracks.size()));
    const SoundTrack& track = file.tracks[wanted.value_or(0)];

    const auto stamps = std::make_shared<ScratchFile>();
    const std::int64_t start = scratch->appended();
    const FfmpegResult outcome = FfmpegProcess(decoding_call(path, wanted.value_or(0), track, *stamps))
                                     .finish([&](std::span<const std::byte> piece) { scratch->append(piece); });
    std::optional<Sound> sound;
    if (outcome.succeeded) sound = open_sound({scratch, start, scratch->appended() - start, name});
    if (!sound) refuse_unknown_format(path, bytes, outcome);
    sound->portable = false;
    sound->tracks = static_cast<int>(file.tracks.size());
    if (is_cut_short(bytes) || caf_is_truncated(bytes)) {
        sound->warnings.push_back(ends_early(name, sound->frames.value_or(0)));
    } else if (!outcome.complaint.empty()) {
        sound->warnings.push_back(about(name, fmt::format("is damaged or truncated (ffmpeg: {})", outcome.complaint)));
    }
    const std::int64_t stamp_bytes = stamps->file().status().value_or(platform::FileStatus{}).size;
    if (const std::optional<Timing> gapless = caf_timing(*sound, bytes)) return retimed(*sound, *gapless);
    return retimed(*sound, track_timing(*sound, {stamps, 0, stamp_bytes, name}, file, track));
}

}  // namespace

Sound open_sound_file(const Path& path, const Bytes& bytes, const std::shared_ptr<ScratchFile>& scratch,
                      std::optional<int> track) {
    std::optional<Sound> sound = open_sound(bytes);
    if (sound) check_track(bytes.name, track, sound->tracks);
    // Our own decoders read a file's first track.
    if (!sound || track.value_or(0) > 0) {
        sound = open_with_ffmpeg(path, bytes, scratch, track);
        bytes.check_unchanged();
    }
    if (!track && sound->tracks > 1) {
        const std::string text = R"(has {} sound tracks, and only the first plays; "track" picks one, counted from 0)";
        sound->warnings.push_back(about(bytes.name, fmt::format(fmt::runtime(text), sound->tracks)));
    }
    return std::move(*sound);
}

}  // namespace mixdown::audio
