#include "audio/formats.h"

#include <fmt/core.h>

#include "audio/process.h"
#include "base/errors.h"
#include "base/limits.h"

namespace mixdown::audio {
namespace {

/// Taggers put ID3v2 in front of files of every format, and some pad it with more zeros than it counts.
Bytes without_id3_tags(Bytes bytes) {
    for (std::string head; (head = bytes.text(0, 10)).size() == 10 && head.starts_with("ID3");) {
        std::int64_t size = 0;
        for (const char seven_bits : head.substr(6)) size = size << 7 | (seven_bits & 0x7f);
        const bool has_footer = (head[5] & 0x10) != 0;
        bytes = bytes.part(size + (has_footer ? 20 : 10), bytes.size);
        const std::size_t zeros = bytes.text(0, 4096).find_first_not_of('\0');
        if (zeros != std::string::npos) bytes = bytes.part(static_cast<std::int64_t>(zeros), bytes.size);
    }
    return bytes;
}

/// Eleven ones, then a layer. ADTS, the framing of AAC, has the same ones and no layer.
bool starts_mpeg_frame(const std::string& head) {
    const std::uint64_t bits = big_endian(head.substr(0, 2));
    return (bits & 0xffe0) == 0xffe0 && (bits & 0x0006) != 0;
}

Sound open_with_ffmpeg(const std::filesystem::path& path, const std::shared_ptr<Spool>& spool) {
    const std::string name = path.string();
    Command command = ffmpeg_tool("ffmpeg");
    command.add_local_input(path);
    command.add({"-nostdin", "-map", "0:a:0", "-map_metadata", "-1", "-t", std::to_string(limits::kSeconds + 1)});
    command.add({"-c:a", "pcm_f32le", "-f", "wav", "pipe:1"});
    const std::int64_t start = spool->appended();
    const Outcome outcome = run(command, [&](std::span<const std::byte> bytes) { spool->append(bytes); });
    if (!outcome.found) {
        throw_unreadable(name, "it is not WAV, AIFF, FLAC, Ogg or MP3; other formats need ffmpeg on the PATH");
    }
    std::optional<Sound> sound;
    if (outcome.succeeded) sound = open_sound({spool, start, spool->appended() - start, name});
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

std::optional<Sound> open_sound(const Bytes& bytes) {
    const Bytes content = without_id3_tags(bytes);
    const std::string head = content.text(0, 4);
    if (head == "fLaC") return open_flac(content);
    if (head == "OggS") return open_ogg(content);
    if (starts_mpeg_frame(head)) return open_mp3(content);
    const std::optional<ChunkedFile> chunks = ChunkedFile::read(content);
    std::optional<Sound> sound = chunks ? open_plain_wav(*chunks) : std::nullopt;
    return sound ? sound : open_with_sndfile(content, chunks);
}

Sound open_sound_file(const std::filesystem::path& path, const Bytes& bytes, const std::shared_ptr<Spool>& spool) {
    std::optional<Sound> sound = open_sound(bytes);
    return sound ? std::move(*sound) : open_with_ffmpeg(path, spool);
}

}  // namespace mixdown::audio
