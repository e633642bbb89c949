#include "audio/output/mp3_frames.h"

#include <algorithm>
#include <array>

#include "audio/codecs/mpeg_frames.h"
#include "audio/output/metadata.h"
#include "base/errors.h"

namespace mixdown::audio {
namespace {

MpegFrame header_of(std::string_view frame) {
    const std::optional<MpegFrame> header = MpegFrame::parse(frame.substr(0, 4));
    if (!header || header->bytes == 0) throw OutputError("the MP3 encoder has made a frame with no header");
    return *header;
}

/// A field of the side information.
std::size_t side_bits(const std::string& frame, std::size_t first, std::size_t count) {
    std::size_t value = 0;
    for (std::size_t bit = first; bit < first + count; ++bit)
        value = value << 1 | (static_cast<std::uint8_t>(frame[4 + bit / 8]) >> (7 - bit % 8) & 1);
    return value;
}

/// main_data_begin.
std::size_t borrowed_bytes(const std::string& frame) { return side_bits(frame, 0, header_of(frame).mpeg1() ? 9 : 8); }

/// Those of each channel's last granule, which overlaps the next frame.
std::array<std::size_t, 2> last_block_types(const std::string& frame) {
    const MpegFrame header = header_of(frame);
    const std::size_t channels = header.mono ? 1 : 2;
    const std::size_t granule_bits = header.mpeg1() ? 59 : 63;
    const std::size_t last_granule = header.mpeg1() ? (header.mono ? 18 : 20) + channels * granule_bits : 8 + channels;
    std::array<std::size_t, 2> types{};
    for (std::size_t channel = 0; channel < channels; ++channel) {
        const std::size_t switching = last_granule + channel * granule_bits + (header.mpeg1() ? 33 : 38);
        if (side_bits(frame, switching, 1) != 0) types[channel] = side_bits(frame, switching + 1, 2);
    }
    return types;
}

/// CRC-16/ARC.
std::uint16_t lame_checksum(std::string_view bytes, std::uint16_t sum = 0) {
    static constexpr auto kTable = [] {
        std::array<std::uint16_t, 256> table{};
        for (unsigned byte = 0; byte < table.size(); ++byte) {
            unsigned value = byte;
            for (int bit = 0; bit < 8; ++bit) value = value >> 1 ^ ((value & 1) != 0 ? 0xA001 : 0);
            table[byte] = static_cast<std::uint16_t>(value);
        }
        return table;
    }();
    for (const char byte : bytes)
        sum = static_cast<std::uint16_t>(sum >> 8 ^ kTable[(sum ^ static_cast<std::uint8_t>(byte)) & 0xff]);
    return sum;
}

}  // namespace

std::vector<std::string> split_mp3_frames(std::string_view stream) {
    std::vector<std::string> frames;
    while (!stream.empty()) stream.remove_prefix(frames.emplace_back(stream.substr(0, header_of(stream).bytes)).size());
    return frames;
}

std::optional<std::size_t> find_mp3_seam(std::span<const std::string> old, std::span<const std::string> fresh,
                                         std::size_t from, bool same_windows) {
    for (std::size_t index = from; index < std::min(old.size(), fresh.size()); ++index) {
        if (borrowed_bytes(fresh[index]) > borrowed_bytes(old[index])) continue;
        if (!same_windows || last_block_types(old[index - 1]) == last_block_types(fresh[index - 1])) return index;
    }
    return std::nullopt;
}

// The reservoir runs through the frames' bodies, round their heads. Two encoders may pad different frames.
void carry_reservoir(std::span<std::string> old, std::span<const std::string> fresh, std::size_t seam) {
    const std::size_t head = header_of(fresh[seam]).head_bytes();
    std::string bodies;
    for (const std::string& frame : fresh.first(seam)) bodies.append(frame, head);
    std::string_view borrowed = std::string_view(bodies).substr(bodies.size() - borrowed_bytes(fresh[seam]));
    for (auto frame = old.first(seam).rbegin(); !borrowed.empty(); ++frame) {
        const std::size_t count = std::min(borrowed.size(), frame->size() - head);
        frame->replace(frame->size() - count, count, borrowed.substr(borrowed.size() - count));
        borrowed.remove_suffix(count);
    }
}

void Mp3Summary::add(const std::string& frame) {
    if (frames_++ == 0) header_ = frame.substr(0, 4);
    bytes_ += std::ssize(frame);
    checksum_ = lame_checksum(frame, checksum_);
}

std::string Mp3Summary::info_frame(Frames delay, Frames sound) const {
    constexpr std::size_t kTagBytes = 156;
    constexpr int kSeekPoints = 100;
    const MpegFrame stream = header_of(header_);
    // At a low bitrate the tag needs a larger frame than the others.
    std::string frame = header_;
    frame[2] = static_cast<char>(frame[2] & ~2);
    while (header_of(frame).bytes < static_cast<std::int64_t>(stream.head_bytes() + kTagBytes))
        frame[2] = static_cast<char>(frame[2] + 0x10);
    const std::int64_t size = header_of(frame).bytes;
    frame.resize(stream.head_bytes());

    const std::string all_bytes = big_endian_bytes(std::min<std::int64_t>(bytes_ + size, UINT32_MAX), 4);
    constexpr int kEveryField = 15;
    frame += "Info" + big_endian_bytes(kEveryField, 4) + big_endian_bytes(frames_, 4) + all_bytes;
    for (int point = 0; point < kSeekPoints; ++point) frame += static_cast<char>(256 * point / kSeekPoints);
    frame += big_endian_bytes(0, 4);

    // Of LAME's own fields, only these are known: a constant bitrate, which one it is, the delay and the padding.
    const Frames padding = frames_ * (stream.mpeg1() ? 1152 : 576) - delay - sound;
    frame += "LAME3.100\x01" + std::string(10, '\0') + static_cast<char>(std::min(stream.kilobits, 255)) +
             big_endian_bytes(delay << 12 | padding, 3) + std::string(4, '\0') + all_bytes +
             big_endian_bytes(checksum_, 2);
    frame += big_endian_bytes(lame_checksum(frame), 2);
    frame.resize(size);
    return frame;
}

}  // namespace mixdown::audio
