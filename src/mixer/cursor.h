#pragma once

#include "kernels/interpolate.h"

namespace mixdown::mixer {

/// Where a voice reads, in integers, so that skipping any number of frames is one exact sum.
/// On a view it has 32 bits of fraction. For a tone its low 64 bits are one turn. For noise it counts frames.
struct Cursor {
    Int128 position = 0;
    std::int64_t step = 0;   ///< Added to the position after each frame...
    std::int64_t slope = 0;  ///< ...and this to the step.

    [[nodiscard]] Cursor after(Frames frames) const {
        const Int128 steady = position + Int128{step} * frames;
        if (slope == 0) return {steady, step, 0};
        return {steady + Int128{slope} * (frames * (frames - 1) / 2), step + slope * frames, slope};
    }

    [[nodiscard]] Frame whole() const { return static_cast<Frame>(position >> kernels::kFractionBits); }
    [[nodiscard]] std::uint32_t fraction() const { return static_cast<std::uint32_t>(position); }
    [[nodiscard]] double frames() const { return static_cast<double>(whole()) + fraction() * 0x1p-32; }

    /// For a kernel whose input starts at whole().
    [[nodiscard]] kernels::Position walk() const { return {fraction(), step, slope}; }
    [[nodiscard]] kernels::Position phase() const { return {static_cast<std::int64_t>(position), step, slope}; }
};

}  // namespace mixdown::mixer
