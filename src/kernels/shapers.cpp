#include "kernels/shapers.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/shapers.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

/// By how much a spline of unit spacing lifts a corner of unit slope, at `distance` from the corner.
HWY_INLINE DoubleVec corner_lift(DoubleVec distance) {
    const Doubles d;
    const auto quartic = [&](double knot) HWY_ATTR {
        const auto inside = hn::Max(hn::Sub(hn::Set(d, knot), distance), hn::Zero(d));
        const auto square = hn::Mul(inside, inside);
        return hn::Mul(square, square);
    };
    return hn::Sub(hn::Mul(quartic(1.5), hn::Set(d, 1.0 / 24)), hn::Mul(quartic(0.5), hn::Set(d, 3.0 / 24)));
}

/// Hands `put` the address in `to`, the trimmed samples and the frames that remain, for each vector of each side.
template <typename Put>
HWY_INLINE void each_trimmed(GainTrim trim, StereoBlock from, StereoBlock to, const Put& put) {
    const Floats d;
    const auto gain = hn::Set(d, trim.gain);
    for (Frame i = 0; i < to.frames; i += lanes(d)) {
        auto left = hn::LoadU(d, from.left + i);
        auto right = hn::LoadU(d, from.right + i);
        if (trim.mono) left = right = hn::Mul(hn::Add(left, right), hn::Set(d, 0.5F));
        put(to.left + i, bounded(d, hn::Mul(left, gain)), to.frames - i);
        put(to.right + i, bounded(d, hn::Mul(right, gain)), to.frames - i);
    }
}

HWY_INLINE FloatVec softly_limited(FloatVec x, float threshold) {
    const Floats d;
    const auto room = hn::Set(d, 1 - threshold);
    const auto over = hn::Sub(hn::Abs(x), hn::Set(d, threshold));
    const auto bent = hn::Add(hn::Set(d, threshold), hn::Mul(room, hn::Div(over, hn::Add(room, hn::Abs(over)))));
    return hn::IfThenElse(hn::Gt(over, hn::Zero(d)), hn::CopySignToAbs(hn::Min(bent, hn::Set(d, 1)), x), x);
}

}  // namespace

void saturate(const Saturation& saturation, const float* from, float* to, Frames frames) {
    const Doubles d;
    const hn::Rebind<float, Doubles> narrow;
    const auto one = hn::Set(d, 1);
    const auto drive = hn::Set(d, saturation.drive);
    const auto least_square = hn::Set(d, std::max(saturation.softness * saturation.softness, 1e-30));
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto dry = hn::PromoteTo(d, hn::LoadU(narrow, from + i));
        const auto x = hn::Mul(dry, drive);
        const auto slope = hn::Mul(hn::Sub(dry, hn::PromoteTo(d, hn::LoadU(narrow, from + i - 1))), drive);
        const auto spacing = hn::Sqrt(hn::Add(hn::Mul(slope, slope), least_square));
        const auto closeness = hn::Div(one, spacing);
        const auto lift = hn::Sub(corner_lift(hn::Mul(hn::Abs(hn::Add(x, one)), closeness)),
                                  corner_lift(hn::Mul(hn::Abs(hn::Sub(x, one)), closeness)));
        const auto wet = within(d, hn::Add(within(d, x, 1), hn::Mul(lift, spacing)), 1);
        const auto mixed = hn::Add(hn::Mul(dry, hn::Set(d, saturation.dry)), hn::Mul(wet, hn::Set(d, saturation.wet)));
        store_within(hn::DemoteTo(narrow, mixed), narrow, to + i, frames - i);
    }
}

void trim_block(GainTrim trim, StereoBlock from, StereoBlock to) {
    each_trimmed(trim, from, to,
                 [](float* at, FloatVec x, Frames remaining) HWY_ATTR { store_within(x, Floats(), at, remaining); });
}

bool finish_if_within(StereoBlock block, float limit) {
    const Floats d;
    IntVec largest = hn::Zero(Ints());
    for (Frame i = 0; i < block.frames; i += lanes(d)) {
        const auto left = hn::Add(hn::LoadU(d, block.left + i), hn::Zero(d));
        const auto right = hn::Add(hn::LoadU(d, block.right + i), hn::Zero(d));
        largest = hn::Max(largest, hn::Max(size_bits(left), size_bits(right)));
        store_within(left, d, block.left + i, block.frames - i);
        store_within(right, d, block.right + i, block.frames - i);
    }
    return sizes_within(largest, limit);
}

std::int64_t finish_block(GainTrim trim, std::optional<float> soft_limit, StereoBlock block) {
    if (trim.gain == 1 && !trim.mono && HWY_NAMESPACE::finish_if_within(block, soft_limit.value_or(1))) return 0;
    const Floats d;
    std::size_t clamped = 0;
    each_trimmed(trim, block, block, [&](float* at, FloatVec x, Frames remaining) HWY_ATTR {
        if (soft_limit) x = softly_limited(x, *soft_limit);
        const auto over = hn::Gt(hn::Abs(x), hn::Set(d, 1));
        if (HWY_UNLIKELY(!hn::AllFalse(d, over))) {
            clamped += hn::CountTrue(d, hn::And(over, hn::FirstN(d, std::min(remaining, lanes(d)))));
            x = within(d, x, 1);
        }
        store_within(x, d, at, remaining);
    });
    return static_cast<std::int64_t>(clamped);
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(saturate);
HWY_EXPORT(trim_block);
HWY_EXPORT(finish_if_within);
HWY_EXPORT(finish_block);

void saturate(const Saturation& saturation, const float* from, float* to, Frames frames) {
    HWY_DYNAMIC_DISPATCH(saturate)(saturation, from, to, frames);
}
void trim_block(GainTrim trim, StereoBlock from, StereoBlock to) { HWY_DYNAMIC_DISPATCH(trim_block)(trim, from, to); }
bool finish_if_within(StereoBlock block, float limit) { return HWY_DYNAMIC_DISPATCH(finish_if_within)(block, limit); }
std::int64_t finish_block(GainTrim trim, std::optional<float> soft_limit, StereoBlock block) {
    return HWY_DYNAMIC_DISPATCH(finish_block)(trim, soft_limit, block);
}

}  // namespace mixdown::kernels
#endif
