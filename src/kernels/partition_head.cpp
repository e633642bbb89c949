#include "kernels/partition_head.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/partition_head.cpp"
#include <hwy/foreach_target.h>

#include "kernels/partition_passes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

// Four outputs 16 frames apart and four taps 16 apart share seven loads.
HWY_FLATTEN void apply_head(const float* taps, const float* input, float* to, Frames frames, bool adding) {
    const ChunkFloats d;
    constexpr Frames kStep = kHeadTaps / 4;
    for (Frame start = 0; start < frames; start += kHeadTaps) {
        for (Frame i = start; i < std::min(start + kStep, frames); i += lanes(d)) {
            const auto before = [&](Frame k)
                                    HWY_ATTR { return adding ? hn::LoadU(d, to + i + k * kStep) : hn::Zero(d); };
            auto sum0 = before(0);
            auto sum1 = before(1);
            auto sum2 = before(2);
            auto sum3 = before(3);
            for (Frame tap = 0; tap < kStep; ++tap) {
                const auto term = [&](Frame k, Frame j) HWY_ATTR {
                    return hn::Mul(hn::LoadU(d, input + i - tap + (k - j) * kStep), hn::Set(d, taps[tap + j * kStep]));
                };
                const auto four = [&](Frame k) HWY_ATTR {
                    return hn::Add(hn::Add(term(k, 0), term(k, 1)), hn::Add(term(k, 2), term(k, 3)));
                };
                sum0 = hn::Add(sum0, four(0));
                sum1 = hn::Add(sum1, four(1));
                sum2 = hn::Add(sum2, four(2));
                sum3 = hn::Add(sum3, four(3));
            }
            hn::StoreU(sum0, d, to + i);
            hn::StoreU(sum1, d, to + i + kStep);
            hn::StoreU(sum2, d, to + i + 2 * kStep);
            hn::StoreU(sum3, d, to + i + 3 * kStep);
        }
    }
}

void add_samples(const float* from, float* to, Frames frames) {
    const Floats d;
    for (Frame i = 0; i < frames; i += lanes(d))
        store_within(hn::Add(hn::LoadU(d, to + i), hn::LoadU(d, from + i)), d, to + i, frames - i);
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(apply_head);
HWY_EXPORT(add_samples);

void apply_head(const float* taps, const float* input, float* to, Frames frames, bool adding) {
    HWY_DYNAMIC_DISPATCH(apply_head)(taps, input, to, frames, adding);
}
void add_samples(const float* from, float* to, Frames frames) { HWY_DYNAMIC_DISPATCH(add_samples)(from, to, frames); }

}  // namespace mixdown::kernels
#endif
