// Inter-sample peaks, by fourfold polyphase oversampling and parabolic interpolation.
#pragma once

#include <array>

#include "kernels/dynamics.h"

namespace mixdown::kernels {

/// How many frames either side of a cell its peak depends on.
inline constexpr Frames kPeakReach = 16;

/// Interpolates at 1/4, 1/2 and 3/4 of the way between two frames. Entry k weighs the k-th pair of frames round
/// that gap, counting outward. The outer points mirror each other, so they share a sum and a difference.
struct QuarterFilter {
    Frames pairs = 0;
    std::array<float, kPeakReach> half{};
    std::array<float, kPeakReach> quarter_sum{};
    std::array<float, kPeakReach> quarter_difference{};
};

struct PeakFilters {
    QuarterFilter precise;
    QuarterFilter brief;
    /// No peak lies further above the samples round it than this times their largest second difference.
    float overshoot = 0;
};

/// Raises each of `peaks`, none of them below `floor`, to the true peak of its cell of `samples`, by whichever filter
/// reads higher. Cells that cannot exceed the value already there cost little.
void raise_to_true_peaks(const PeakFilters& filters, const float* samples, float floor, float* peaks, Frames cells);

}  // namespace mixdown::kernels
