#include "audio/ffmpeg/container_size.h"

#include <bit>

#include "base/text.h"

namespace mixdown::audio {
namespace {

/// ISO/IEC 14496-12. Cameras append data of their own, so only the boxes that hold the movie count.
bool box_is_cut_short(const Bytes& file) {
    for (std::int64_t at = 0; at + 8 <= file.size;) {
        std::uint64_t size = big_endian(file.text(at, 4));
        if (size == 1) size = big_endian(file.text(at + 8, 8));
        if (size < 8) return false;  // 0 means "to the end".
        if (size > static_cast<std::uint64_t>(file.size - at)) return has_word("mdat moov moof", file.text(at + 4, 4));
        at += static_cast<std::int64_t>(size);
    }
    return false;
}

/// RFC 8794: a header and a segment, each with a size of variable width. One that was written live has all ones.
bool segment_is_cut_short(const Bytes& file) {
    std::int64_t at = 0;
    for (int element = 0; element < 2; ++element) {
        const int width = 1 + std::countl_zero(static_cast<std::uint8_t>(big_endian(file.text(at + 4, 1))));
        if (width > 8) return false;
        const std::uint64_t unknown = (std::uint64_t{1} << 7 * width) - 1;
        const std::uint64_t size = big_endian(file.text(at + 4, width)) & unknown;
        if (size == unknown) return false;
        at += 4 + width + static_cast<std::int64_t>(size);
    }
    return at > file.size;
}

/// A large AVI file is several RIFF chunks.
bool riff_is_cut_short(const Bytes& file) {
    std::int64_t at = 0;
    while (file.text(at, 4) == "RIFF") {
        const auto size = static_cast<std::int64_t>(little_endian(file.text(at + 4, 4)));
        if (size == 0xffffffff) return false;
        if (at + 8 + size > file.size) return true;
        at += 8 + size + size % 2;
    }
    return false;
}

/// Windows Media: a header object and a data object, each with its size after a GUID.
bool asf_is_cut_short(const Bytes& file) {
    const auto size = static_cast<std::uint64_t>(file.size);
    const std::uint64_t header = little_endian(file.text(16, 8));
    return header > size || little_endian(file.text(static_cast<std::int64_t>(header) + 16, 8)) > size - header;
}

bool wavpack_is_cut_short(const Bytes& file) {
    std::int64_t at = 0;
    while (at < file.size && file.text(at, 4) == "wvpk")
        at += 8 + static_cast<std::int64_t>(little_endian(file.text(at + 4, 4)));
    return at > file.size;
}

/// An MPEG transport stream declares no length, but it is made of whole packets.
bool ends_within_a_packet(const Bytes& file) {
    constexpr std::int64_t kPacket = 188;
    for (std::int64_t packet = 0; packet < 4; ++packet) {
        if (file.text(packet * kPacket, 1) != "G") return false;
    }
    return file.size % kPacket != 0;
}

}  // namespace

bool is_cut_short(const Bytes& file) {
    if (file.text(0, 8) == "\x30\x26\xb2\x75\x8e\x66\xcf\x11") return asf_is_cut_short(file);
    if (file.text(0, 4) == "wvpk") return wavpack_is_cut_short(file);
    if (ends_within_a_packet(file)) return true;
    if (file.text(0, 4) == "\x1a\x45\xdf\xa3") return segment_is_cut_short(file);
    if (file.text(8, 4) == "AVI ") return riff_is_cut_short(file);
    return has_word("ftyp moov mdat wide free skip", file.text(4, 4)) && box_is_cut_short(file);
}

}  // namespace mixdown::audio
