#include "audio/codecs/formats.h"

#include "base/errors.h"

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

}  // namespace mixdown::audio
