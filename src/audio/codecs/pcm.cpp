#include "audio/codecs/pcm.h"

#include <algorithm>
#include <array>

namespace mixdown::audio {
namespace {

/// Dither takes new keys this often, so that its 32-bit counter never wraps.
constexpr Frames kFramesPerDitherKey = Frames{1} << 20;

}  // namespace

Frames decode_pcm(std::span<const std::byte> bytes, PcmFormat format, std::span<float* const> planes) {
    const int channels = format.channels;
    const Frames frames = std::ssize(bytes) / format.frame_bytes();
    if (channels == 1) {
        kernels::decode(bytes.data(), format.encoding, format.big_endian, planes[0], frames);
        return frames;
    }
    alignas(64) std::array<float, 2 * kMostChannels> interleaved;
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

std::span<const std::byte> PcmEncoder::encode(StereoBlock block, Frame first, std::span<std::byte> to) const {
    for (Frames done = 0; done < block.frames;) {
        const Frame frame = first + done;
        const Frames into = frame % kFramesPerDitherKey;
        const Frames count = std::min(block.frames - done, kFramesPerDitherKey - into);
        const RandomKey key = dither_.value_or(RandomKey{}).with(frame / kFramesPerDitherKey);
        const kernels::Dither dither{{key.with(0).bits, key.with(1).bits}, static_cast<std::uint32_t>(into)};
        kernels::encode({block.left + done, block.right + done, count, format_.encoding, format_.channels == 2,
                         dither_ ? &dither : nullptr},
                        &to[format_.bytes(done)]);
        done += count;
    }
    return to.first(format_.bytes(block.frames));
}

}  // namespace mixdown::audio
