#include "kernels/blend.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/blend.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

void blend(const float* dry, float* wet, const float* shares, Frames frames) {
    const Floats d;
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto share = hn::LoadU(d, shares + i);
        const auto kept = hn::Mul(hn::LoadU(d, dry + i), hn::Sub(hn::Set(d, 1), share));
        store_within(hn::Add(kept, hn::Mul(hn::LoadU(d, wet + i), share)), d, wet + i, frames - i);
    }
}

void add_wet(float* to, float dry_gain, const float* wet, float wet_gain, Frames frames) {
    const Floats d;
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto kept = hn::Mul(hn::LoadU(d, to + i), hn::Set(d, dry_gain));
        const auto added = hn::Mul(hn::LoadU(d, wet + i), hn::Set(d, wet_gain));
        store_within(sane(d, hn::Add(kept, added)), d, to + i, frames - i);
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(blend);
HWY_EXPORT(add_wet);

void blend(const float* dry, float* wet, const float* shares, Frames frames) {
    HWY_DYNAMIC_DISPATCH(blend)(dry, wet, shares, frames);
}
void add_wet(float* to, float dry_gain, const float* wet, float wet_gain, Frames frames) {
    HWY_DYNAMIC_DISPATCH(add_wet)(to, dry_gain, wet, wet_gain, frames);
}

}  // namespace mixdown::kernels
#endif
