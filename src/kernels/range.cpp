#include "kernels/range.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/range.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

bool all_within(const float* values, Frames count, float limit) {
    const Floats d;
    const Frames n = lanes(d);
    const auto size_at = [&](Frame i) HWY_ATTR { return size_bits(hn::LoadU(d, values + i)); };
    IntVec largest = hn::Zero(Ints());
    Frame i = 0;
    for (; i + 4 * n <= count; i += 4 * n) {
        const IntVec early = hn::Max(size_at(i), size_at(i + n));
        largest = hn::Max(largest, hn::Max(early, hn::Max(size_at(i + 2 * n), size_at(i + 3 * n))));
    }
    for (; i < count; i += n) {
        largest = hn::Max(largest, hn::IfThenElseZero(hn::FirstN(Ints(), std::min(count - i, n)), size_at(i)));
    }
    return sizes_within(largest, limit);
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(all_within);

bool all_within(const float* values, Frames count, float limit) {
    return HWY_DYNAMIC_DISPATCH(all_within)(values, count, limit);
}

}  // namespace mixdown::kernels
#endif
