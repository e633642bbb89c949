// Keeps samples away from the ends of the float range, where targets differ or slow down. Compiled once for each
// target.
#if defined(MIXDOWN_KERNELS_BOUNDS) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXDOWN_KERNELS_BOUNDS
#undef MIXDOWN_KERNELS_BOUNDS
#else
#define MIXDOWN_KERNELS_BOUNDS
#endif

#include "kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

/// Its square is still finite.
inline constexpr float kLargestSample = 1e15F;

/// `x`, which is not NaN, kept within -limit..limit.
template <class D>
HWY_INLINE hn::Vec<D> within(D d, hn::Vec<D> x, hn::TFromD<D> limit) {
    return hn::Min(hn::Max(x, hn::Set(d, -limit)), hn::Set(d, limit));
}

/// Makes NaN and -0 into +0, and keeps the rest within kLargestSample.
template <class D>
HWY_INLINE hn::Vec<D> bounded(D d, hn::Vec<D> x) {
    return within(d, hn::IfThenElseZero(hn::Gt(hn::Abs(x), hn::Zero(d)), x), kLargestSample);
}

/// Half the work of bounded(), for where only an absurd setting can overflow: what is too large becomes 0, as NaN does.
template <class D>
HWY_INLINE hn::Vec<D> sane(D d, hn::Vec<D> x) {
    return hn::IfThenElseZero(hn::Le(hn::Abs(x), hn::Set(d, kLargestSample)), x);
}

/// The bits of each lane's size. As integers they have the order of the sizes, with NaN above infinity, and a maximum
/// of integers is quicker than one of floats and loses no NaN.
HWY_INLINE IntVec size_bits(FloatVec x) { return hn::BitCast(Ints(), hn::Abs(x)); }

HWY_INLINE bool sizes_within(IntVec bits, float limit) {
    return hn::AllFalse(Ints(), hn::Gt(bits, size_bits(hn::Set(Floats(), limit))));
}

HWY_INLINE float largest_lane(FloatVec x) { return hn::GetLane(hn::MaxOfLanes(Floats(), x)); }

/// For what goes round a feedback loop: it drops to zero long before it would be denormal.
HWY_INLINE FloatVec flushed(FloatVec x) { return hn::IfThenZeroElse(hn::Lt(hn::Abs(x), hn::Set(Floats(), 1e-20F)), x); }

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
