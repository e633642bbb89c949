#include "audio/codecs/mpeg_frames.h"

#include <array>
#include <optional>

namespace mixdown::audio {
namespace {

class MpegScan {
public:
    explicit MpegScan(const Bytes& bytes) : cursor_(bytes) {}

    std::optional<MpegFrame> frame_at(std::int64_t at) {
        std::array<char, 40> room{};
        cursor_.seek(at, SEEK_SET);
        const std::string_view head(room.data(), cursor_.read(room.data(), room.size()));
        cursor_.check();
        return MpegFrame::parse(head);
    }

    /// Whether frames follow each other from `at`, too often for chance or else right up to the end.
    bool has_run_at(std::int64_t at, bool may_end) {
        constexpr int kConvincingFrames = 5;
        const std::optional<MpegFrame> first = frame_at(at);
        if (!first || first->bytes == 0) return false;
        for (int count = 0; count < kConvincingFrames && !first->is_info; ++count) {
            if (may_end && at >= cursor_.bytes().size) break;
            const std::optional<MpegFrame> frame = frame_at(at);
            if (!frame || frame->bytes == 0 || frame->layer != first->layer) return false;
            at += frame->bytes;
        }
        return true;
    }

    /// The next place from `at` on where frames follow each other, or else the end.
    std::int64_t find_run(std::int64_t at) {
        const Bytes& bytes = cursor_.bytes();
        for (std::int64_t end = 0; (end = after_id3_tag(bytes, at)) != at;) at = end;
        while (at < bytes.size && !has_run_at(at, false)) ++at;
        return at;
    }

private:
    ByteCursor cursor_;
};

}  // namespace

std::span<const int> mpeg_bitrates(bool mpeg1, int layer) {
    using Row = std::array<int, 14>;
    static constexpr std::array kRows{Row{32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448},
                                      Row{32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
                                      Row{32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
                                      Row{32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},
                                      Row{8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}};
    return kRows[mpeg1 ? layer - 1 : layer == 1 ? 3 : 4];
}

std::optional<MpegFrame> MpegFrame::parse(std::string_view head) {
    const std::uint64_t bits = big_endian(head.substr(0, 4));
    const std::size_t version = bits >> 19 & 3;  // 3 is MPEG-1, 2 is MPEG-2 and 0 is MPEG-2.5.
    const int layer = 4 - static_cast<int>(bits >> 17 & 3);
    const std::size_t bit_rate = bits >> 12 & 15;
    const std::size_t rate = bits >> 10 & 3;
    if (bits >> 21 != 0x7ff || version == 1 || layer == 4 || bit_rate == 15 || rate == 3) return std::nullopt;

    const bool mpeg1 = version == 3;
    const int hz = std::array{44'100, 48'000, 32'000}[rate] / (mpeg1 ? 1 : version == 2 ? 2 : 4);
    MpegFrame frame{layer, hz, (bits >> 6 & 3) == 3, bit_rate == 0 ? 0 : mpeg_bitrates(mpeg1, layer)[bit_rate - 1]};
    const int samples = layer == 1 ? 384 : layer == 3 && !mpeg1 ? 576 : 1152;
    const int slot_bytes = layer == 1 ? 4 : 1;
    const std::int64_t slots = samples / 8 / slot_bytes * 1000 * frame.kilobits / hz;
    if (slots > 0) frame.bytes = (slots + static_cast<int>(bits >> 9 & 1)) * slot_bytes;
    const std::string_view tag = head.substr(std::min(frame.head_bytes(), head.size()), 4);
    frame.is_info = layer == 3 && (tag == "Xing" || tag == "Info");
    return frame;
}

std::optional<int> constant_mp3_bitrate(const Bytes& bytes) {
    MpegScan scan(bytes);
    std::optional<int> bitrate;
    for (std::int64_t at = scan.find_run(0); at < bytes.size;) {
        const std::optional<MpegFrame> frame = scan.frame_at(at);
        at = frame && frame->bytes > 0 ? at + frame->bytes : scan.find_run(at + 1);
        if (!frame || frame->is_info) continue;
        if (frame->layer != 3 || bitrate.value_or(1000 * frame->kilobits) != 1000 * frame->kilobits)
            return std::nullopt;
        bitrate = 1000 * frame->kilobits;
    }
    return bitrate;
}

std::vector<Bytes> mpeg_pieces(const Bytes& bytes) {
    constexpr std::int64_t kMostRubbishInFront = 16 << 10;
    MpegScan scan(bytes);
    if (const auto first = scan.frame_at(0); first && first->bytes == 0 && first->layer == 3) return {bytes};
    std::int64_t at = 0;
    if (!scan.has_run_at(0, true)) {
        const Bytes front = bytes.part(0, kMostRubbishInFront);
        at = MpegScan(front).find_run(0);
        if (at >= front.size) return {};
    }
    MpegFrame previous;
    std::vector<Bytes> pieces;
    std::int64_t start = 0;
    while (at < bytes.size) {
        const std::optional<MpegFrame> frame = scan.frame_at(at);
        if (!frame || frame->bytes == 0) {
            at = scan.find_run(at);
            continue;
        }
        const bool begins_piece = previous.hz != 0 && (frame->is_info || !frame->has_format_of(previous));
        if (begins_piece && !scan.has_run_at(at, true)) {
            at = scan.find_run(at + 1);
            continue;
        }
        if (begins_piece) pieces.push_back(bytes.part(start, at - start));
        if (begins_piece) start = at;
        previous = *frame;
        at += frame->bytes;
    }
    pieces.push_back(bytes.part(start, bytes.size));
    return pieces;
}

std::int64_t after_id3_tag(const Bytes& bytes, std::int64_t at) {
    const std::string head = bytes.text(at, 10);
    if (head.size() < 10 || !head.starts_with("ID3")) return at;
    std::int64_t size = 0;
    for (const char seven_bits : head.substr(6)) size = size << 7 | (seven_bits & 0x7f);
    const bool has_footer = (head[5] & 0x10) != 0;
    return at + size + (has_footer ? 20 : 10);
}

}  // namespace mixdown::audio
