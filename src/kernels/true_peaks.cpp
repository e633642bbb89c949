#include "kernels/true_peaks.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/true_peaks.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

/// The largest size that the parabola through three points takes at its vertex, if that lies among them, or at them.
HWY_INLINE FloatVec crest(FloatVec before, FloatVec middle, FloatVec after) {
    const Floats d;
    const auto slope = hn::Sub(after, before);
    const auto bend = hn::Sub(hn::Add(middle, middle), hn::Add(before, after));
    const auto among = hn::Lt(hn::Abs(slope), hn::Abs(hn::Add(bend, bend)));
    const auto place = hn::IfThenElseZero(among, hn::Div(slope, bend));
    const auto vertex = hn::Add(middle, hn::Mul(hn::Mul(slope, hn::Set(d, 0.125F)), place));
    return hn::Max(hn::Max(hn::Abs(before), hn::Abs(after)), hn::Max(hn::Abs(vertex), hn::Abs(middle)));
}

/// The peak between each of the frames from `samples` and the next.
HWY_INLINE FloatVec peak_of_gaps(const QuarterFilter& filter, const float* samples) {
    const Floats d;
    auto half = hn::Zero(d);
    auto even = hn::Zero(d);
    auto odd = hn::Zero(d);
    for (Frame k = 0; k < filter.pairs; ++k) {
        const auto before = hn::LoadU(d, samples - k);
        const auto after = hn::LoadU(d, samples + 1 + k);
        const auto sum = hn::Add(before, after);
        half = hn::Add(half, hn::Mul(sum, hn::Set(d, filter.half[k])));
        even = hn::Add(even, hn::Mul(sum, hn::Set(d, filter.quarter_sum[k])));
        odd = hn::Add(odd, hn::Mul(hn::Sub(before, after), hn::Set(d, filter.quarter_difference[k])));
    }
    return hn::Max(crest(hn::LoadU(d, samples), hn::Add(even, odd), half),
                   crest(half, hn::Sub(even, odd), hn::LoadU(d, samples + 1)));
}

/// A cheap level that the peak of the `frames` at `samples`, which are whole cells, cannot exceed.
HWY_INLINE float peak_bound(const PeakFilters& filters, const float* samples, Frames frames) {
    const Floats d;
    constexpr float kMargin = 1.02F;  // For rounding, and for the filters' slight error on a straight line.
    const auto bend_after = [&](Frame i) HWY_ATTR {
        const auto middle = hn::LoadU(d, samples + i + 1);
        return hn::AbsDiff(hn::Add(middle, middle), hn::Add(hn::LoadU(d, samples + i), hn::LoadU(d, samples + i + 2)));
    };
    auto size = hn::Abs(hn::Set(d, samples[frames]));
    auto bend = hn::Zero(d);
    for (Frame i = 0; i < kPeakReach; i += lanes(d)) {
        bend = hn::Max(bend, hn::Max(bend_after(i - kPeakReach), bend_after(i + frames - 2)));
    }
    for (Frame i = 0; i < frames; i += lanes(d)) {
        size = hn::Max(size, hn::Abs(hn::LoadU(d, samples + i)));
        bend = hn::Max(bend, bend_after(i));
    }
    return kMargin * (largest_lane(size) + filters.overshoot * largest_lane(bend));
}

HWY_INLINE void raise_cell(const PeakFilters& filters, const float* samples, float& peak) {
    const Floats d;
    if (peak_bound(filters, samples, kPeakCellFrames) <= peak) return;
    auto highest = hn::Set(d, peak);
    for (Frame i = 0; i < kPeakCellFrames; i += lanes(d)) {
        highest = hn::Max(highest, peak_of_gaps(filters.precise, samples + i));
        highest = hn::Max(highest, peak_of_gaps(filters.brief, samples + i));
    }
    peak = largest_lane(highest);
}

}  // namespace

// A stretch's bound is no less than that of any cell in it, so passing over it changes no bit.
void raise_to_true_peaks(const PeakFilters& filters, const float* samples, float floor, float* peaks, Frames cells) {
    constexpr Frames kStretchCells = 16;
    for (Frame first = 0; first < cells; first += kStretchCells) {
        const Frames count = std::min(cells - first, kStretchCells);
        if (peak_bound(filters, samples + first * kPeakCellFrames, count * kPeakCellFrames) <= floor) continue;
        for (Frame cell = first; cell < first + count; ++cell) {
            raise_cell(filters, samples + cell * kPeakCellFrames, peaks[cell]);
        }
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(raise_to_true_peaks);

void raise_to_true_peaks(const PeakFilters& filters, const float* samples, float floor, float* peaks, Frames cells) {
    HWY_DYNAMIC_DISPATCH(raise_to_true_peaks)(filters, samples, floor, peaks, cells);
}

}  // namespace mixdown::kernels
#endif
