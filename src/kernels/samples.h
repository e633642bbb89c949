#pragma once

#include <cstdint>

#include "base/buffer.h"

namespace mixdown::kernels {

/// 16-bit sound stays as it is in the file: reading the clip is what bounds a plain mix, and this halves it.
enum class SampleLayout : std::uint8_t {
    s16_mono,
    s16_stereo,  ///< Interleaved, at `left`.
    f32_mono,
    f32_stereo,  ///< Planar, at `left` and `right`.
};

/// Consecutive frames in memory, with kOverrun readable samples behind them. A 16-bit sample x stands for x / 32768.
struct Samples {
    SampleLayout layout = SampleLayout::f32_mono;
    const void* left = nullptr;
    const void* right = nullptr;

    [[nodiscard]] bool stereo() const {
        return layout == SampleLayout::s16_stereo || layout == SampleLayout::f32_stereo;
    }

    [[nodiscard]] bool floats() const { return layout == SampleLayout::f32_mono || layout == SampleLayout::f32_stereo; }
    [[nodiscard]] Samples from(Frame offset) const {
        const Frames bytes = offset * (layout == SampleLayout::s16_mono ? 2 : 4);
        return {layout, static_cast<const char*>(left) + bytes,
                layout == SampleLayout::f32_stereo ? static_cast<const char*>(right) + bytes : nullptr};
    }
};

/// For mono, its left side.
inline Samples floats_in(StereoBlock block, bool stereo) {
    return stereo ? Samples{SampleLayout::f32_stereo, block.left, block.right}
                  : Samples{SampleLayout::f32_mono, block.left};
}

/// Copies to planar floats; mono fills `left` alone. It may write up to kOverrun values past `frames`.
void unpack(Samples samples, float* left, float* right, Frames frames);

/// Whether every sample is a zero, of either sign.
bool silent(StereoBlock block);

}  // namespace mixdown::kernels
