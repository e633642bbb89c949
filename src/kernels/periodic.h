// Polyphase FIR rate conversion by a simple ratio, whose weights repeat after a few frames.
#pragma once

#include "kernels/interpolate.h"

namespace mixdown::kernels {

/// Output frame i is made from `taps` input frames, the first of them start(i).
struct Periodic {
    /// Outputs are laid out in groups of this many, side by side, so that one input sample serves a whole vector.
    static constexpr Frames kGroup = 16;

    Frames outputs = 0;  ///< In a period.
    Frames inputs = 0;
    Frames taps = 0;
    /// For each group of a period, for each of the reach() input frames from its start, kGroup weights, zeros included.
    const float* weights = nullptr;

    [[nodiscard]] Frame start(Frame output) const { return output * inputs / outputs; }
    [[nodiscard]] Frames reach() const { return start(kGroup - 1) + 1 + taps; }
    /// Where in `weights` the one lies that `output`, of the first period, gives to input frame start(output).
    [[nodiscard]] Frames first_weight(Frame output) const {
        const Frame group = output / kGroup;
        return (group * reach() + start(output) - start(group * kGroup)) * kGroup + output % kGroup;
    }
};

/// The inputs begin at start(frames.begin). Each output sums its products in order. It reads nothing that it does not
/// need, and may read, but does not change, kOverrun values past the last output.
void convert_periodic(ResamplerPlanes planes, const Periodic& filter, FrameRange frames);

}  // namespace mixdown::kernels
