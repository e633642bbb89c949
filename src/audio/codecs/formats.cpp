#include "audio/codecs/formats.h"

#include <fmt/core.h>

#include "audio/codecs/mpeg_frames.h"
#include "audio/codecs/pieces.h"
#include "base/errors.h"

namespace mixdown::audio {
namespace {

/// Eleven ones, then a layer. ADTS, the framing of AAC, has the same ones and no layer.
bool starts_mpeg_frame(const std::string& head) {
    const std::uint64_t bits = big_endian(head.substr(0, 2));
    return (bits & 0xffe0) == 0xffe0 && (bits & 0x0006) != 0;
}

std::optional<Sound> open_piece(const ChunkedFile& chunks) {
    std::optional<Sound> sound = open_plain_wav(chunks);
    return sound ? sound : open_with_sndfile(chunks.bytes(), chunks);
}

std::optional<Sound> open_chunked(const Bytes& bytes, const ChunkedFile& first) {
    std::optional<Sound> sound = open_piece(first);
    if (!sound) return std::nullopt;
    const int channels = sound->channels;
    std::vector<Sound> pieces{std::move(*sound)};
    for (std::int64_t at = first.bytes().size; at < bytes.size;) {
        const std::optional<ChunkedFile> next = ChunkedFile::read(bytes.part(at, bytes.size));
        sound = next && next->has_samples() ? open_piece(*next) : std::nullopt;
        if (!next || !sound) {
            const std::string text = fmt::format("has a piece at byte {} that is cut short or cannot be read", at);
            pieces.back().warnings.push_back(about(bytes.name, text + "; the sound ends there"));
            break;
        }
        pieces.push_back(std::move(*sound));
        at += next->bytes().size;
    }
    return join_pieces(std::move(pieces), channels);
}

}  // namespace

Bytes without_id3_tags(Bytes bytes) {
    for (std::int64_t end = 0; (end = after_id3_tag(bytes, 0)) > 0;) {
        bytes = bytes.part(end, bytes.size);
        const std::size_t zeros = bytes.text(0, 4096).find_first_not_of('\0');
        if (zeros != std::string::npos) bytes = bytes.part(static_cast<std::int64_t>(zeros), bytes.size);
    }
    return bytes;
}

std::optional<Sound> open_sound(const Bytes& bytes) {
    const Bytes content = without_id3_tags(bytes);
    const std::string head = content.text(0, 4);
    if (head == "fLaC") return open_flac(content);
    if (head == "OggS") return open_ogg(content);
    if (starts_mpeg_frame(head)) return open_mp3(content);
    const std::optional<ChunkedFile> chunks = ChunkedFile::read(content);
    if (!chunks) return open_with_sndfile(content, chunks);
    if (!chunks->has_samples()) throw_damaged(bytes.name, "or truncated: it ends before its samples begin");
    return open_chunked(content, *chunks);
}

}  // namespace mixdown::audio
