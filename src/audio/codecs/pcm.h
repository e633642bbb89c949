// Interleaved PCM bytes, to and from planar floats.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/audio_block.h"
#include "base/random.h"
#include "kernels/pcm.h"

namespace mixdown::audio {

using kernels::Encoding;

struct PcmFormat {
    Encoding encoding = Encoding::s24;
    int channels = 2;
    bool big_endian = false;

    [[nodiscard]] std::int64_t frame_bytes() const { return std::int64_t{kernels::bytes_of(encoding)} * channels; }
    /// The size of `frames` frames.
    [[nodiscard]] std::size_t bytes(Frames frames) const { return frames * frame_bytes(); }
    [[nodiscard]] bool floating() const { return encoding == Encoding::f32 || encoding == Encoding::f64; }
};

inline constexpr int kMaxFileChannels = 1024;

/// Decodes the whole frames in `bytes`, one channel to each of `planes`; further channels are dropped. Returns their
/// number. It never allocates, and leaves the values as they are, finite or not.
Frames decode_pcm(std::span<const std::byte> bytes, PcmFormat format, std::span<float* const> planes);

/// Turns a mix into the bytes of a file. It has no state, so threads may encode different blocks at once.
class PcmEncoder {
public:
    /// `format` is little-endian s16, s24 or f32, of 1, 2, 6 or 8 channels. Mono from two planes is their mean.
    /// With a seed, integers get triangular dither that depends on that, the channel and the frame alone.
    explicit PcmEncoder(PcmFormat format, std::optional<std::uint64_t> dither_seed = {});

    [[nodiscard]] const PcmFormat& format() const { return format_; }

    /// `block` starts at frame `first` of the full render, and for integers lies in -1..1. Fills and returns the first
    /// format().bytes(block.frames) of `to`, which starts a whole number of frames into an allocation.
    std::span<const std::byte> encode(const AudioBlock& block, Frame first, std::span<std::byte> to) const;
    std::span<const std::byte> encode(StereoBlock block, Frame first, std::span<std::byte> to) const {
        return encode(AudioBlock::of(block), first, to);
    }

private:
    /// As a file of that pair alone, but with the dither of its own channels.
    void encode_pair(StereoBlock block, int pair, Frame first, std::byte* to) const;

    PcmFormat format_;
    std::optional<RandomKey> dither_;
};

}  // namespace mixdown::audio
