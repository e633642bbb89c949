#include "audio/codecs/pcm.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace mixdown::audio {
namespace {

/// Dither takes new keys this often, so that its 32-bit counter never wraps.
constexpr Frames kFramesPerDitherKey = Frames{1} << 20;

/// Copies each frame of one pair of channels to its place among the others.
template <std::size_t PairBytes>
void spread_pair(const std::byte* from, Frames frames, std::int64_t frame_bytes, std::byte* to) {
    for (Frame i = 0; i < frames; ++i) std::memcpy(to + i * frame_bytes, from + i * PairBytes, PairBytes);
}

}  // namespace

Frames decode_pcm(std::span<const std::byte> bytes, PcmFormat format, std::span<float* const> planes) {
    const int channels = format.channels;
    const Frames frames = std::ssize(bytes) / format.frame_bytes();
    if (channels == 1) {
        kernels::decode(bytes.data(), format.encoding, format.big_endian, planes[0], frames);
        return frames;
    }
    alignas(64) std::array<float, 2 * kMaxFileChannels> interleaved;
    const Frames most = std::ssize(interleaved) / channels;
    for (Frame at = 0; at < frames; at += most) {
        const Frames count = std::min(most, frames - at);
        kernels::decode(&bytes[format.bytes(at)], format.encoding, format.big_endian, interleaved.data(),
                        count * channels);
        if (channels == 2 && planes.size() >= 2) {
            kernels::deinterleave(interleaved.data(), planes[0] + at, planes[1] + at, count);
            continue;
        }
        for (int channel = 0; channel < std::min(channels, static_cast<int>(planes.size())); ++channel) {
            for (Frame i = 0; i < count; ++i) planes[channel][at + i] = interleaved[i * channels + channel];
        }
    }
    return frames;
}

PcmEncoder::PcmEncoder(PcmFormat format, std::optional<std::uint64_t> dither_seed) : format_(format) {
    if (dither_seed && !format.floating()) dither_ = RandomKey{*dither_seed}.with("dither");
}

std::span<const std::byte> PcmEncoder::encode(const AudioBlock& block, Frame first, std::span<std::byte> to) const {
    MIXDOWN_EXPECTS(block.pairs() == (format_.channels + 1) / 2);
    if (format_.channels <= 2) {
        encode_pair(block.pair(0), 0, first, to.data());
        return to.first(format_.bytes(block.frames));
    }
    constexpr Frames kPiece = 512;
    alignas(64) std::array<std::byte, kPiece * 2 * sizeof(float)> pair_bytes;
    const std::size_t width = PcmFormat{format_.encoding, 2}.bytes(1);
    const auto spread = width == 4 ? spread_pair<4> : width == 6 ? spread_pair<6> : spread_pair<8>;
    for_each_piece({0, block.frames}, kPiece, [&](FrameRange piece) {
        for (int pair = 0; pair < block.pairs(); ++pair) {
            encode_pair(block.pair(pair).part(piece.begin, piece.size()), pair, first + piece.begin, pair_bytes.data());
            spread(pair_bytes.data(), piece.size(), format_.frame_bytes(),
                   &to[format_.bytes(piece.begin) + pair * width]);
        }
    });
    return to.first(format_.bytes(block.frames));
}

void PcmEncoder::encode_pair(StereoBlock block, int pair, Frame first, std::byte* to) const {
    const PcmFormat format{format_.encoding, std::min(format_.channels, 2)};
    const int left = 2 * pair;
    for (Frames done = 0; done < block.frames;) {
        const Frame frame = first + done;
        const Frames into = frame % kFramesPerDitherKey;
        const Frames count = std::min(block.frames - done, kFramesPerDitherKey - into);
        const RandomKey key = dither_.value_or(RandomKey{}).with(frame / kFramesPerDitherKey);
        const kernels::Dither dither{{key.with(left).bits, key.with(left + 1).bits}, static_cast<std::uint32_t>(into)};
        kernels::encode({block.left + done, block.right + done, count, format.encoding, format.channels == 2,
                         dither_ ? &dither : nullptr},
                        to + format.bytes(done));
        done += count;
    }
}

}  // namespace mixdown::audio
