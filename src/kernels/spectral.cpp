#include "kernels/spectral.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/spectral.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bounds-inl.h"
#include "kernels/complex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

void confine_samples(float* samples, Frames frames) {
    const Floats d;
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto sample = hn::LoadU(d, samples + i);
        const auto kept = hn::IfThenElseZero(hn::Gt(hn::Abs(sample), hn::Set(d, 1e-12F)), sample);
        hn::StoreU(within(d, kept, 1e9F), d, samples + i);
    }
}

void apply_window(const float* samples, const float* window, float* to, Frames frames) {
    const Floats d;
    for (Frame i = 0; i < frames; i += lanes(d)) {
        hn::StoreU(hn::Mul(hn::LoadU(d, samples + i), hn::LoadU(d, window + i)), d, to + i);
    }
}

void add_windowed(const float* samples, const float* window, float* sums, Frames frames) {
    const Floats d;
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto windowed = hn::Mul(hn::LoadU(d, samples + i), hn::LoadU(d, window + i));
        hn::StoreU(hn::Add(hn::LoadU(d, sums + i), windowed), d, sums + i);
    }
}

void add_powers(ConstBins bins, float* powers, Frames count) {
    const Floats d;
    for (Frame i = 0; i < count; i += lanes(d)) {
        const auto power = squared_size(hn::LoadU(d, bins.real + i), hn::LoadU(d, bins.imaginary + i));
        hn::StoreU(hn::Add(hn::LoadU(d, powers + i), power), d, powers + i);
    }
}

void add_cross_spectrum(ConstBins bins, ConstBins reference, Bins sums, Frames count) {
    const Floats d;
    for (Frame i = 0; i < count; i += lanes(d)) {
        auto real = hn::LoadU(d, bins.real + i);
        auto imaginary = hn::LoadU(d, bins.imaginary + i);
        multiply_complex(real, imaginary, hn::LoadU(d, reference.real + i),
                         hn::Neg(hn::LoadU(d, reference.imaginary + i)));
        hn::StoreU(hn::Add(hn::LoadU(d, sums.real + i), real), d, sums.real + i);
        hn::StoreU(hn::Add(hn::LoadU(d, sums.imaginary + i), imaginary), d, sums.imaginary + i);
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(confine_samples);
HWY_EXPORT(apply_window);
HWY_EXPORT(add_windowed);
HWY_EXPORT(add_powers);
HWY_EXPORT(add_cross_spectrum);

void confine_samples(float* samples, Frames frames) { HWY_DYNAMIC_DISPATCH(confine_samples)(samples, frames); }
void apply_window(const float* samples, const float* window, float* to, Frames frames) {
    HWY_DYNAMIC_DISPATCH(apply_window)(samples, window, to, frames);
}
void add_windowed(const float* samples, const float* window, float* sums, Frames frames) {
    HWY_DYNAMIC_DISPATCH(add_windowed)(samples, window, sums, frames);
}
void add_powers(ConstBins bins, float* powers, Frames count) { HWY_DYNAMIC_DISPATCH(add_powers)(bins, powers, count); }
void add_cross_spectrum(ConstBins bins, ConstBins reference, Bins sums, Frames count) {
    HWY_DYNAMIC_DISPATCH(add_cross_spectrum)(bins, reference, sums, count);
}

}  // namespace mixdown::kernels
#endif
