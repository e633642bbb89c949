#include "kernels/true_peaks.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/true_peaks.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

HWY_INLINE float largest_lane(FloatVec x) { return hn::GetLane(hn::MaxOfLanes(Floats(), x)); }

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

/// A cheap level that the peak of the cell at `samples` cannot exceed.
HWY_INLINE float peak_bound(const PeakFilters& filters, const float* samples) {
    const Floats d;
    constexpr float kMargin = 1.02F;  // For rounding, and for the filters' slight error on a straight line.
    auto size = hn::Zero(d);
    for (Frame i = 0; i < kPeakCellFrames; i += lanes(d)) {
        size = hn::Max(size, hn::Max(hn::Abs(hn::LoadU(d, samples + i)), hn::Abs(hn::LoadU(d, samples + i + 1))));
    }
    auto bend = hn::Zero(d);
    for (Frame i = -kPeakReach; i < kPeakCellFrames + kPeakReach - 2; i += lanes(d)) {
        const float* at = samples + std::min(i, kPeakCellFrames + kPeakReach - 2 - lanes(d));
        const auto middle = hn::LoadU(d, at + 1);
        bend = hn::Max(bend, hn::AbsDiff(hn::Add(middle, middle), hn::Add(hn::LoadU(d, at), hn::LoadU(d, at + 2))));
    }
    return kMargin * (largest_lane(size) + filters.overshoot * largest_lane(bend));
}

}  // namespace

void raise_to_true_peaks(const PeakFilters& filters, const float* samples, float* peaks, Frames cells) {
    const Floats d;
    for (Frame cell = 0; cell < cells; ++cell, samples += kPeakCellFrames) {
        if (peak_bound(filters, samples) <= peaks[cell]) continue;
        auto peak = hn::Set(d, peaks[cell]);
        for (Frame i = 0; i < kPeakCellFrames; i += lanes(d)) {
            peak = hn::Max(
                peak, hn::Max(peak_of_gaps(filters.precise, samples + i), peak_of_gaps(filters.brief, samples + i)));
        }
        peaks[cell] = largest_lane(peak);
    }
}

void join_knots(const float* knots, float* gains, Frames cells) {
    const Floats d;
    for (Frame cell = 0; cell < cells; ++cell, gains += kPeakCellFrames) {
        const float step = (knots[cell + 1] - knots[cell]) / kPeakCellFrames;
        for (Frame i = 0; i < kPeakCellFrames; i += lanes(d)) {
            hn::StoreU(horner(d, hn::Iota(d, static_cast<float>(i)), knots[cell], step), d, gains + i);
        }
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(raise_to_true_peaks);
HWY_EXPORT(join_knots);

void raise_to_true_peaks(const PeakFilters& filters, const float* samples, float* peaks, Frames cells) {
    HWY_DYNAMIC_DISPATCH(raise_to_true_peaks)(filters, samples, peaks, cells);
}
void join_knots(const float* knots, float* gains, Frames cells) {
    HWY_DYNAMIC_DISPATCH(join_knots)(knots, gains, cells);
}

}  // namespace mixdown::kernels
#endif
