#include "kernels/samples.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/samples.cpp"
#include <hwy/foreach_target.h>

#include "kernels/samples-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

void unpack(Samples samples, float* left, float* right, Frames frames) {
    with_layout(samples.layout, [&](auto format) HWY_ATTR {
        const Floats d;
        const auto unit = hn::Set(d, format.kUnit);
        for (Frame i = 0; i < frames; i += lanes(d)) {
            hn::StoreU(hn::Mul(format.left(samples, i), unit), d, left + i);
            if constexpr (format.kStereo) hn::StoreU(hn::Mul(format.right(samples, i), unit), d, right + i);
        }
    });
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(unpack);

void unpack(Samples samples, float* left, float* right, Frames frames) {
    HWY_DYNAMIC_DISPATCH(unpack)(samples, left, right, frames);
}

}  // namespace mixdown::kernels
#endif
