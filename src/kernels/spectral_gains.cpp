#include "kernels/spectral_gains.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/spectral_gains.cpp"
#include <hwy/foreach_target.h>

#include "kernels/complex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

/// The gain is wiener x e^(E1(v) / 2), where v is wiener x observed. A rational function gives e^E1(v) within 1%.
HWY_INLINE FloatVec log_mmse_gain(FloatVec expected, FloatVec observed) {
    const Floats d;
    const auto one = hn::Set(d, 1.0F);
    const auto wiener = hn::Div(expected, hn::Add(one, expected));
    const auto v = hn::Mul(wiener, observed);
    const auto excess = hn::Div(hn::Set(d, 0.5615F), hn::Mul(v, horner(d, v, 1.0F, 0.781F, 0.256F, 0.252F)));
    return hn::Min(one, hn::Mul(wiener, hn::Sqrt(hn::Add(one, excess))));
}

}  // namespace

void suppress_noise(const NoiseSuppression& suppression, Bins bins, Frames count) {
    const Floats d;
    const auto memory = hn::Set(d, suppression.memory);
    const auto novelty = hn::Set(d, 1 - suppression.memory);
    const auto least_gain = hn::Set(d, suppression.least_gain);
    const auto absent_gain = hn::Set(d, suppression.absent_gain);
    const auto rest = hn::Set(d, 1 - suppression.absent_gain);
    const auto even_odds = hn::Set(d, 16.0F);  // The square of a ratio of 6 dB, which noise seldom reaches.
    const auto least_ratio = hn::Set(d, 1e-4F);
    for (Frame i = 0; i < count; i += lanes(d)) {
        const auto real = hn::LoadU(d, bins.real + i);
        const auto imaginary = hn::LoadU(d, bins.imaginary + i);
        const auto ratio =
            hn::Div(squared_size(real, imaginary), hn::Max(hn::LoadU(d, suppression.noise + i), hn::Set(d, 1e-24F)));
        const auto observed = hn::Min(hn::Max(ratio, least_ratio), hn::Set(d, 1e8F));
        const auto fresh = hn::Max(hn::Sub(observed, hn::Set(d, 1.0F)), least_ratio);
        const auto expected =
            hn::Add(hn::Mul(memory, hn::LoadU(d, suppression.last_ratios + i)), hn::Mul(novelty, fresh));
        const auto first_gain = log_mmse_gain(expected, observed);
        const auto left = hn::Mul(hn::Mul(first_gain, first_gain), observed);
        hn::StoreU(left, d, suppression.last_ratios + i);
        const auto presence = hn::Div(hn::Mul(left, left), hn::Add(hn::Mul(left, left), even_odds));
        const auto further = hn::Add(absent_gain, hn::Mul(rest, presence));
        const auto gain = hn::Max(hn::Mul(log_mmse_gain(left, observed), further), least_gain);
        hn::StoreU(hn::Mul(real, gain), d, bins.real + i);
        hn::StoreU(hn::Mul(imaginary, gain), d, bins.imaginary + i);
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(suppress_noise);

void suppress_noise(const NoiseSuppression& suppression, Bins bins, Frames count) {
    HWY_DYNAMIC_DISPATCH(suppress_noise)(suppression, bins, count);
}

}  // namespace mixdown::kernels
#endif
