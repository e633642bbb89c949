#include "audio/codecs/sound.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.h"

namespace mixdown::audio {
namespace {

constexpr std::int64_t kLowestFileRate = 1'000;
constexpr std::int64_t kHighestFileRate = 768'000;

class PcmDecoder final : public BlockDecoder {
public:
    explicit PcmDecoder(const PcmRegion& region) : BlockDecoder(region.format), bytes_(region.bytes) {}

    void seek(Frame frame) override {
        drop_block();
        position_ = frame * format().frame_bytes();
    }

private:
    static constexpr std::int64_t kBlockBytes = 64 << 10;

    std::span<const std::byte> next_block(Frames wanted) override {
        const std::span room =
            buffer_.span().first(format().bytes(std::min(wanted, kBlockBytes / format().frame_bytes())));
        const std::span block = room.first(bytes_.read(position_, room));
        position_ += std::ssize(block);
        return block;
    }

    Bytes bytes_;
    std::int64_t position_ = 0;
    Buffer<std::byte> buffer_{kBlockBytes, {}};
};

}  // namespace

Frames BlockDecoder::read(Planes planes, Frames most) {
    if (block_.empty()) block_ = next_block(most);
    const Frames frames = decode_pcm(block_.first(std::min(block_.size(), format_.bytes(most))), format_, planes);
    block_ = block_.subspan(format_.bytes(frames));
    return frames;
}

Sound Sound::of_pcm(const PcmRegion& region, SampleRate rate) {
    const Frames frames = region.bytes.size / region.format.frame_bytes();
    const PcmRegion whole{region.bytes.part(0, frames * region.format.frame_bytes()), region.format};
    return {.name = region.bytes.name,
            .rate = rate,
            .channels = region.format.channels,
            .frames = frames,
            .is_16_bit = kernels::bytes_of(region.format.encoding) <= 2,
            .pcm = whole,
            .decoder = [whole] { return std::make_unique<PcmDecoder>(whole); }};
}

void check_format(const std::string& name, std::int64_t hz, std::int64_t channels) {
    if (hz < kLowestFileRate || hz > kHighestFileRate) {
        throw InputError(
            about(name, fmt::format("has a rate of {} Hz, outside {} to {}", hz, kLowestFileRate, kHighestFileRate)));
    }
    if (channels < 1 || channels > kMaxFileChannels) {
        throw InputError(about(name, fmt::format("has {} channels, outside 1 to {}", channels, kMaxFileChannels)));
    }
}

constexpr std::string_view kTruncated = "frames: the file is truncated";

bool says_ends_early(std::string_view warning) { return warning.ends_with(kTruncated); }

std::string ends_early(const std::string& name, Frames found, std::optional<Frames> announced) {
    const std::string expected = announced ? fmt::format(" of its {}", *announced) : "";
    return about(name, fmt::format("ends early, after {}{} {}", found, expected, kTruncated));
}

std::string format_in_words(std::int64_t hz, std::int64_t channels) {
    return fmt::format("{} Hz with {} channel{}", hz, channels, channels == 1 ? "" : "s");
}

void throw_changes_format(const std::string& name, std::string_view from, std::string_view to) {
    throw InputError(about(
        name, fmt::format("changes from {} to {} part-way; split it there, or convert it to one format with ffmpeg",
                          from, to)));
}

void throw_damaged(const std::string& name, std::string_view where) {
    throw InputError(about(name, fmt::format("is damaged {}", where)));
}

}  // namespace mixdown::audio
