#include "kernels/range.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/range.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

bool all_within(const float* values, Frames count, float limit) {
    const Floats d;
    const auto most = hn::Set(d, limit);
    for (Frame i = 0; i < count; i += lanes(d)) {
        const auto beyond = hn::Not(hn::Le(hn::Abs(hn::LoadU(d, values + i)), most));
        if (HWY_UNLIKELY(!hn::AllFalse(d, beyond))) return i + hn::FindFirstTrue(d, beyond) >= count;
    }
    return true;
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
