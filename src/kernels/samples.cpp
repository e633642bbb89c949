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

bool silent(StereoBlock block) {
    const Floats d;
    for (Frame i = 0; i < block.frames; i += lanes(d)) {
        const auto zero = [&](const float* side) HWY_ATTR { return hn::Eq(hn::LoadU(d, side + i), hn::Zero(d)); };
        const auto sounds = hn::Not(hn::And(zero(block.left), zero(block.right)));
        if (HWY_UNLIKELY(!hn::AllFalse(d, sounds))) return i + hn::FindFirstTrue(d, sounds) >= block.frames;
    }
    return true;
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(unpack);
HWY_EXPORT(silent);

void unpack(Samples samples, float* left, float* right, Frames frames) {
    HWY_DYNAMIC_DISPATCH(unpack)(samples, left, right, frames);
}
bool silent(StereoBlock block) { return HWY_DYNAMIC_DISPATCH(silent)(block); }

}  // namespace mixdown::kernels
#endif
