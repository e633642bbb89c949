// Planar sound of any number of channels.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/assert.h"
#include "base/buffer.h"
#include "base/layout.h"

namespace mixdown {

/// The frames that are free before each plane of a mix, so that mastering can delay it without moving it.
inline constexpr Frames kLeadRoom = 192;

/// A view of planes inside Buffers. Those of a mix are in its Layout's order.
struct AudioBlock {
    std::array<float*, kMaxMixChannels> planes{};
    int channels = 0;
    Frames frames = 0;

    static AudioBlock of(StereoBlock block) { return {{block.left, block.right}, 2, block.frames}; }

    [[nodiscard]] std::span<float* const> used() const { return std::span(planes).first(channels); }
    [[nodiscard]] int pairs() const { return (channels + 1) / 2; }
    /// For mono, both sides are the one plane.
    [[nodiscard]] StereoBlock pair(int index) const {
        MIXDOWN_EXPECTS(index < pairs());
        const int left = 2 * index;
        return {planes[left], planes[std::min(left + 1, channels - 1)], frames};
    }

    [[nodiscard]] AudioBlock part(Frames offset, Frames count) const {
        AudioBlock part{planes, channels, count};
        for (int channel = 0; channel < channels; ++channel) part.planes[channel] += offset;
        return part;
    }

    void clear() const {
        for (float* plane : used()) std::fill_n(plane, frames, 0.0F);
    }

    void copy_from(const AudioBlock& source) const {
        MIXDOWN_EXPECTS(source.channels == channels && source.frames >= frames);
        for (int channel = 0; channel < channels; ++channel)
            std::copy_n(source.planes[channel], frames, planes[channel]);
    }
};

class AudioBuffer {
public:
    AudioBuffer() = default;
    /// Filled with zeros.
    AudioBuffer(int channels, Frames frames) {
        MIXDOWN_EXPECTS(channels <= kMaxMixChannels);
        for (int channel = 0; channel < channels; ++channel) planes_.emplace_back(frames);
    }

    [[nodiscard]] Frames frames() const { return planes_.empty() ? 0 : planes_.front().size(); }
    [[nodiscard]] AudioBlock first(Frames count) {
        AudioBlock block{.frames = count};
        for (Buffer<float>& plane : planes_) block.planes[block.channels++] = plane.data();
        return block;
    }
    [[nodiscard]] AudioBlock block() { return first(frames()); }

private:
    std::vector<Buffer<float>> planes_;
};

}  // namespace mixdown
