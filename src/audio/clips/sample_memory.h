#pragma once

#include <algorithm>
#include <cstddef>

#include "audio/codecs/pcm.h"
#include "kernels/samples.h"

namespace mixdown::audio {

/// How a held clip or a chunk lies in memory: interleaved 16-bit samples, or a plane of floats for each channel.
/// Every plane starts on a cache line's edge, and has kOverrun frames of room behind it.
struct SampleMemory {
    PcmFormat format;  ///< s16 or f32, of one or two channels.
    Frames frames = 0;
    std::byte* start = nullptr;

    [[nodiscard]] std::size_t size() const { return format.bytes(plane_frames()); }

    /// For mono, both sides are the same plane.
    [[nodiscard]] StereoBlock floats() const {
        auto* left = reinterpret_cast<float*>(start);
        return {left, left + (format.channels - 1) * plane_frames(), frames};
    }

    [[nodiscard]] kernels::Samples samples() const {
        using kernels::SampleLayout;
        const bool stereo = format.channels == 2;
        if (!format.floating()) return {stereo ? SampleLayout::s16_stereo : SampleLayout::s16_mono, start};
        return {stereo ? SampleLayout::f32_stereo : SampleLayout::f32_mono, start, stereo ? floats().right : nullptr};
    }

    /// Vector loops read there, so it must not hold the bits of an earlier use.
    void clear_overruns() const {
        if (format.floating()) return floats().part(frames, kOverrun).clear();
        std::fill_n(start + format.bytes(frames), format.bytes(kOverrun), std::byte{});
    }

private:
    [[nodiscard]] Frames plane_frames() const { return (frames + kOverrun + 15) / 16 * 16; }
};

}  // namespace mixdown::audio
