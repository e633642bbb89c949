#include "audio/sound_chunk.h"

#include <algorithm>

#include "audio/sound.h"

namespace mixdown::audio {
namespace {

/// What programs that write to a pipe put for a size: all ones (ffmpeg), 2 GiB or just under (arecord, LAME), and
/// 0x7ffff000 or, in AIFF, 0x7f000000, rounded down to whole frames (SoX).
bool is_placeholder(std::int64_t size) {
    const auto just_below = [&](std::int64_t mark) { return size <= mark && size > mark - 0x2000; };
    return just_below(0xffffffff) || just_below(0x80000000) || just_below(0x7f000008);
}

/// Whether a chunk that fits in the file starts at `at`, as opposed to samples.
bool is_chunk_at(const Bytes& bytes, std::int64_t at, std::uint64_t (*number)(std::string_view)) {
    const std::string head = bytes.text(at, 8);
    const auto printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
    return head.size() == 8 && std::all_of(head.begin(), head.begin() + 4, printable) &&
           static_cast<std::int64_t>(number(head.substr(4))) <= bytes.size - at - 8;
}

}  // namespace

std::optional<SoundChunk> find_sound_chunk(const Bytes& bytes) {
    const std::string head = bytes.text(0, 12);
    if (head.size() < 12) return std::nullopt;
    const std::string form = head.substr(0, 4);
    const std::string type = head.substr(8);
    const bool aiff = form == "FORM" && (type == "AIFF" || type == "AIFC");
    const bool wav = type == "WAVE" && (form == "RIFF" || form == "RIFX" || form == "RF64" || form == "BW64");
    if (!aiff && !wav) return std::nullopt;
    const auto number = aiff || form == "RIFX" ? big_endian : little_endian;

    std::optional<std::int64_t> long_size;
    for (std::int64_t at = 12; at + 8 <= bytes.size;) {
        const std::string chunk = bytes.text(at, 24);
        const std::string id = chunk.substr(0, 4);
        auto size = static_cast<std::int64_t>(number(chunk.substr(4, 4)));
        at += 8;
        if (id == "ds64" && chunk.size() == 24) long_size = std::min<std::uint64_t>(number(chunk.substr(16)), kNever);
        if (id == (aiff ? "SSND" : "data")) {
            const std::int64_t lead = aiff ? 8 + static_cast<std::int64_t>(number(chunk.substr(8, 4))) : 0;
            const std::int64_t rest = bytes.size - at;
            bool unknown = is_placeholder(size) && (size > rest || size == 0xffffffff);
            if (long_size && size == 0xffffffff) {
                size = *long_size;
                unknown = size == kNever;
            }
            // A recorder that was never stopped leaves the size at 0.
            if (size <= lead && rest > lead) unknown = !is_chunk_at(bytes, at + lead, number);
            if (unknown) return SoundChunk{at + lead};
            return SoundChunk{at + lead, std::max<std::int64_t>(size - lead, 0)};
        }
        at += size;
        // Some writers forget the byte that pads a chunk to an even size.
        if (size % 2 != 0 && (bytes.text(at, 1) == std::string(1, '\0') || !is_chunk_at(bytes, at, number))) ++at;
        if (size == 0 && id == std::string(4, '\0')) break;
    }
    throw_damaged(bytes.name, "or truncated: it ends before its samples begin");
}

}  // namespace mixdown::audio
