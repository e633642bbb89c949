// The frame headers of MPEG audio, as ISO/IEC 11172-3 and 13818-3 lay them out.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "audio/bytes/bytes.h"

namespace mixdown::audio {

struct MpegFrame {
    int layer = 0;
    int hz = 0;
    bool mono = false;
    int kilobits = 0;
    std::int64_t bytes = 0;  ///< 0 in the free format, which does not say.
    bool is_info = false;    ///< It describes the frames that follow, and holds no sound.

    /// From its first bytes. Nothing if they are no header.
    static std::optional<MpegFrame> parse(std::string_view head);

    [[nodiscard]] bool mpeg1() const { return hz >= 32'000; }
    /// Of the header and the side information of layer III, with no checksum.
    [[nodiscard]] std::size_t head_bytes() const { return 4 + (mpeg1() ? (mono ? 17 : 32) : (mono ? 9 : 17)); }
    [[nodiscard]] bool has_format_of(const MpegFrame& other) const {
        return layer == other.layer && hz == other.hz && mono == other.mono;
    }
};

/// In kbit/s, for the header's indices from 1.
std::span<const int> mpeg_bitrates(bool mpeg1, int layer);

/// In bits a second, if the file is layer III and all its frames of sound have the same.
std::optional<int> constant_mp3_bitrate(const Bytes& bytes);

/// Cuts a file wherever another encoder's work begins: at a Xing or Info frame, and where the rate or the channels
/// change. None if it only starts like MPEG audio, as bare PCM can.
std::vector<Bytes> mpeg_pieces(const Bytes& bytes);

/// Where the ID3v2 tag at `at` ends, or `at` if there is none.
std::int64_t after_id3_tag(const Bytes& bytes, std::int64_t at);

}  // namespace mixdown::audio
