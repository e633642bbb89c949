#include "kernels/dynamics.h"

#include <algorithm>
#include <bit>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/dynamics.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

constexpr int kFloatMantissa = 23;

/// log2(x) within 1e-6, for a normal x above 0.
HWY_INLINE FloatVec octaves_of(FloatVec x) {
    const Floats d;
    const Ints whole;
    const auto bits = hn::BitCast(whole, x);
    const auto lowest_mantissa = hn::Set(whole, std::bit_cast<std::int32_t>(std::numbers::sqrt2_v<float> / 2));
    const auto exponent = hn::ShiftRight<kFloatMantissa>(hn::Sub(bits, lowest_mantissa));
    const auto mantissa = hn::BitCast(d, hn::Sub(bits, hn::ShiftLeft<kFloatMantissa>(exponent)));
    const auto s = hn::Div(hn::Sub(mantissa, hn::Set(d, 1)), hn::Add(mantissa, hn::Set(d, 1)));
    constexpr float kScale = 2 * std::numbers::log2e_v<float>;
    const auto series = horner(d, hn::Mul(s, s), kScale, kScale / 3, kScale / 5, kScale / 7);
    return hn::Add(hn::ConvertTo(d, exponent), hn::Mul(s, series));
}

/// 2^-x within 3e-7 of its size, for x in -126..126.
HWY_INLINE FloatVec halved(FloatVec x) {
    const Floats d;
    const auto shifter = hn::Set(d, 0x1.8p23F + 127);  // Leaves the biased whole part in the low bits.
    const auto shifted = hn::Sub(shifter, x);
    const auto scale = hn::BitCast(d, hn::ShiftLeft<kFloatMantissa>(hn::BitCast(Words(), shifted)));
    const auto rest = hn::Mul(hn::Sub(hn::Sub(shifter, shifted), x), hn::Set(d, std::numbers::ln2_v<float>));
    return hn::Mul(scale, horner(d, rest, 1.0F, 1.0F, 1.0F / 2, 1.0F / 6, 1.0F / 24, 1.0F / 120, 1.0F / 720));
}

HWY_INLINE FloatVec louder_side(StereoBlock block, Frame i) {
    return hn::Max(hn::Abs(hn::LoadU(Floats(), block.left + i)), hn::Abs(hn::LoadU(Floats(), block.right + i)));
}

HWY_INLINE void scale_vector(StereoBlock from, FloatVec gain, StereoBlock to, Frame i, Frames remaining) {
    const Floats d;
    store_within(sane(d, hn::Mul(hn::LoadU(d, from.left + i), gain)), d, to.left + i, remaining);
    store_within(sane(d, hn::Mul(hn::LoadU(d, from.right + i), gain)), d, to.right + i, remaining);
}

/// Calls `visit(cell, first frame, frames, frames of the cell before those)` for each cell that `frames` touch.
/// Whole cells have a call of their own, in which the compiler sees their length.
template <typename Visit>
HWY_INLINE void each_cell(Frames frames, Frames into_cell, const Visit& visit) {
    Frame cell = 0;
    Frame at = into_cell > 0 ? std::min(frames, kPeakCellFrames - into_cell) : 0;
    if (at > 0) visit(cell++, 0, at, into_cell);
    for (; at + kPeakCellFrames <= frames; at += kPeakCellFrames) visit(cell++, at, kPeakCellFrames, 0);
    if (at < frames) visit(cell, at, frames - at, 0);
}

}  // namespace

void frame_peaks(StereoBlock block, float* peaks) {
    const Floats d;
    for (Frame i = 0; i < block.frames; i += lanes(d)) hn::StoreU(louder_side(block, i), d, peaks + i);
}

void cell_peaks(StereoBlock block, Frames into_cell, float* peaks) {
    const Floats d;
    each_cell(block.frames, into_cell, [&](Frame cell, Frame at, Frames count, Frames /*before*/) HWY_ATTR {
        const auto sizes = [&](Frame i) HWY_ATTR {
            const auto all = louder_side(block, at + i);
            return count - i < lanes(d) ? hn::IfThenElseZero(hn::FirstN(d, count - i), all) : all;
        };
        auto peak = sizes(0);
        for (Frame i = lanes(d); i < count; i += lanes(d)) peak = hn::Max(peak, sizes(i));
        peaks[cell] = largest_lane(peak);
    });
}

void peaks_to_reductions(const CompressionCurve& curve, float* values, Frames count) {
    const Floats d;
    const auto faintest = hn::Set(d, 0x1p-40F);
    const auto knee_start = hn::Set(d, curve.threshold - curve.knee / 2);
    const auto knee = hn::Set(d, curve.knee);
    const auto bend = hn::Set(d, curve.knee > 1e-6F ? 0.5F / curve.knee : 0);
    const auto slope = hn::Set(d, curve.slope);
    for (Frame i = 0; i < count; i += lanes(d)) {
        const auto level = octaves_of(hn::Max(hn::LoadU(d, values + i), faintest));
        const auto over = hn::Max(hn::Sub(level, knee_start), hn::Zero(d));
        const auto in_knee = hn::Min(over, knee);
        const auto excess = hn::Add(hn::Mul(hn::Mul(in_knee, bend), in_knee), hn::Sub(over, in_knee));
        hn::StoreU(hn::Mul(excess, slope), d, values + i);
    }
}

void reductions_to_gains(float* values, float makeup, Frames count) {
    const Floats d;
    for (Frame i = 0; i < count; i += lanes(d)) {
        const auto reduction = hn::Min(hn::LoadU(d, values + i), hn::Set(d, 100));
        hn::StoreU(hn::Mul(halved(reduction), hn::Set(d, makeup)), d, values + i);
    }
}

void scale_frames(StereoBlock from, const float* gains, StereoBlock to) {
    const Floats d;
    for (Frame i = 0; i < to.frames; i += lanes(d)) scale_vector(from, hn::LoadU(d, gains + i), to, i, to.frames - i);
}

void scale_cells(StereoBlock from, const float* knots, Frames into_cell, StereoBlock to) {
    const Floats d;
    const auto first_shares = hn::Mul(hn::Iota(d, 0), hn::Set(d, 1.0F / kPeakCellFrames));
    each_cell(to.frames, into_cell, [&](Frame cell, Frame at, Frames count, Frames before) HWY_ATTR {
        const float start = knots[cell];
        const float change = knots[cell + 1] - start;
        for (Frame i = 0; i < count; i += lanes(d)) {
            const auto shares = hn::Add(first_shares, hn::Set(d, static_cast<float>(before + i) / kPeakCellFrames));
            scale_vector(from, horner(d, shares, start, change), to, at + i, count - i);
        }
    });
}

void lower_highs(StereoBlock sound, StereoBlock highs, StereoBlock band, const float* roots) {
    const Floats d;
    for (Frame i = 0; i < sound.frames; i += lanes(d)) {
        const auto root = hn::LoadU(d, roots + i);
        const auto of_highs = hn::Sub(hn::Mul(root, root), hn::Set(d, 1));
        const auto of_band = hn::Sub(root, hn::Set(d, 1));
        for (const auto side : {&StereoBlock::left, &StereoBlock::right}) {
            const auto change = hn::Add(hn::Mul(flushed(hn::LoadU(d, highs.*side + i)), of_highs),
                                        hn::Mul(flushed(hn::LoadU(d, band.*side + i)), of_band));
            store_within(hn::Add(hn::LoadU(d, sound.*side + i), change), d, sound.*side + i, sound.frames - i);
        }
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(frame_peaks);
HWY_EXPORT(cell_peaks);
HWY_EXPORT(peaks_to_reductions);
HWY_EXPORT(reductions_to_gains);
HWY_EXPORT(scale_frames);
HWY_EXPORT(scale_cells);
HWY_EXPORT(lower_highs);

void frame_peaks(StereoBlock block, float* peaks) { HWY_DYNAMIC_DISPATCH(frame_peaks)(block, peaks); }
void cell_peaks(StereoBlock block, Frames into_cell, float* peaks) {
    HWY_DYNAMIC_DISPATCH(cell_peaks)(block, into_cell, peaks);
}
void peaks_to_reductions(const CompressionCurve& curve, float* values, Frames count) {
    HWY_DYNAMIC_DISPATCH(peaks_to_reductions)(curve, values, count);
}
void reductions_to_gains(float* values, float makeup, Frames count) {
    HWY_DYNAMIC_DISPATCH(reductions_to_gains)(values, makeup, count);
}
void scale_frames(StereoBlock from, const float* gains, StereoBlock to) {
    HWY_DYNAMIC_DISPATCH(scale_frames)(from, gains, to);
}
void scale_cells(StereoBlock from, const float* knots, Frames into_cell, StereoBlock to) {
    HWY_DYNAMIC_DISPATCH(scale_cells)(from, knots, into_cell, to);
}
void lower_highs(StereoBlock sound, StereoBlock highs, StereoBlock band, const float* roots) {
    HWY_DYNAMIC_DISPATCH(lower_highs)(sound, highs, band, roots);
}

}  // namespace mixdown::kernels
#endif
