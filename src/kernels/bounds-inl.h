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

/// `x`, which is not NaN, kept within -limit..limit.
template <class D>
HWY_INLINE hn::Vec<D> within(D d, hn::Vec<D> x, hn::TFromD<D> limit) {
    return hn::Min(hn::Max(x, hn::Set(d, -limit)), hn::Set(d, limit));
}

/// Makes NaN and -0 into +0, and keeps the rest small enough to be squared.
template <class D>
HWY_INLINE hn::Vec<D> bounded(D d, hn::Vec<D> x) {
    return within(d, hn::IfThenElseZero(hn::Gt(hn::Abs(x), hn::Zero(d)), x), 1e15F);
}

/// For what goes round a feedback loop: it drops to zero long before it would be denormal.
HWY_INLINE FloatVec flushed(FloatVec x) { return hn::IfThenZeroElse(hn::Lt(hn::Abs(x), hn::Set(Floats(), 1e-20F)), x); }

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
