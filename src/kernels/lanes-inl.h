// What every kernel file shares. Like Highway's own headers, it is compiled once for each target.
//
// Kernels never use MulAdd, approximate reciprocals or SumOfLanes: their results differ between targets.
#if defined(MIXDOWN_KERNELS_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXDOWN_KERNELS_LANES
#undef MIXDOWN_KERNELS_LANES
#else
#define MIXDOWN_KERNELS_LANES
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "base/units.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Vectors are capped at 512 bits, so that none runs further past a buffer's end than kOverrun.
inline constexpr int kMostLanes = 16;

using Floats = hn::CappedTag<float, kMostLanes>;
using Ints = hn::Rebind<std::int32_t, Floats>;
using Words = hn::Rebind<std::uint32_t, Floats>;
using Doubles = hn::CappedTag<double, kMostLanes / 2>;
using FloatVec = hn::Vec<Floats>;
using IntVec = hn::Vec<Ints>;
using WordVec = hn::Vec<Words>;
using DoubleVec = hn::Vec<Doubles>;

template <class D>
HWY_INLINE Frames lanes(D d) {
    return static_cast<Frames>(hn::Lanes(d));
}

/// Stores as much of `value` as lies within the `remaining` elements at `to`, and keeps the values beyond them.
template <class D>
HWY_INLINE void store_within(hn::Vec<D> value, D d, hn::TFromD<D>* to, Frames remaining) {
    if (HWY_UNLIKELY(remaining < lanes(d))) {
        value = hn::IfThenElse(hn::FirstN(d, static_cast<std::size_t>(remaining)), value, hn::LoadU(d, to));
    }
    hn::StoreU(value, d, to);
}

/// c0 + x * (c1 + x * (c2 + ...)).
template <class D, typename T, typename... Rest>
HWY_INLINE hn::Vec<D> horner(D d, [[maybe_unused]] hn::Vec<D> x, T c0, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return hn::Set(d, c0);
    } else {
        return hn::Add(hn::Set(d, c0), hn::Mul(x, horner(d, x, rest...)));
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
