// The peaks of the waveform between its samples, and the gains that a limiter draws between its cells.
#pragma once

#include <array>

#include "base/units.h"

namespace mixdown::kernels {

inline constexpr Frames kPeakCellFrames = 16;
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

/// Raises each of `peaks` to the true peak of its cell of `samples`, by whichever filter reads higher.
/// Cells that cannot exceed the value already there cost little.
void raise_to_true_peaks(const PeakFilters& filters, const float* samples, float* peaks, Frames cells);

/// Fills each cell of `gains` with a straight line from its knot to the next.
void join_knots(const float* knots, float* gains, Frames cells);

}  // namespace mixdown::kernels
