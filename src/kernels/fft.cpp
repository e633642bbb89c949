#include "kernels/fft.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fft.cpp"
#include <hwy/foreach_target.h>

#include "kernels/complex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

using FftQuad = hn::CappedTag<float, 4>;
#if HWY_ARCH_X86
using FftFloats = Floats;
#else
using FftFloats = FftQuad;  // store_in_fours() needs a width that is known when compiling.
#endif

/// Stores each four lanes 16 values after the four before.
template <class D>
HWY_INLINE void store_in_fours(hn::Vec<D> values, D d, float* to) {
    if constexpr (hn::MaxLanes(D()) <= 4) {
        hn::StoreU(values, d, to);
    } else {
#if HWY_TARGET != HWY_SCALAR
        const hn::Half<D> half;
        store_in_fours(hn::LowerHalf(half, values), half, to);
        store_in_fours(hn::UpperHalf(half, values), half, to + 4 * lanes(half));
#endif
    }
}

/// A vector of radix-4 butterflies on the values at `from`, `quarter` apart. `twiddle(row, real, imaginary)` turns the
/// last three results, and `store(plane, four results)` is called for each plane of `to`.
template <class D, typename Twiddle, typename Store>
HWY_INLINE void fft_butterflies(D d, ConstBins from, Frames quarter, Bins to, const Twiddle& twiddle,
                                const Store& store) {
    const auto real = [&](int k) HWY_ATTR { return hn::LoadU(d, from.real + k * quarter); };
    const auto imaginary = [&](int k) HWY_ATTR { return hn::LoadU(d, from.imaginary + k * quarter); };
    const auto even_sum_re = hn::Add(real(0), real(2));
    const auto even_gap_re = hn::Sub(real(0), real(2));
    const auto odd_sum_re = hn::Add(real(1), real(3));
    const auto odd_gap_re = hn::Sub(real(1), real(3));
    const auto even_sum_im = hn::Add(imaginary(0), imaginary(2));
    const auto even_gap_im = hn::Sub(imaginary(0), imaginary(2));
    const auto odd_sum_im = hn::Add(imaginary(1), imaginary(3));
    const auto odd_gap_im = hn::Sub(imaginary(1), imaginary(3));
    auto re1 = hn::Add(even_gap_re, odd_gap_im);
    auto im1 = hn::Sub(even_gap_im, odd_gap_re);
    auto re2 = hn::Sub(even_sum_re, odd_sum_re);
    auto im2 = hn::Sub(even_sum_im, odd_sum_im);
    auto re3 = hn::Sub(even_gap_re, odd_gap_im);
    auto im3 = hn::Add(even_gap_im, odd_gap_re);
    twiddle(0, re1, im1);
    twiddle(1, re2, im2);
    twiddle(2, re3, im3);
    store(to.real, hn::Add(even_sum_re, odd_sum_re), re1, re2, re3);
    store(to.imaginary, hn::Add(even_sum_im, odd_sum_im), im1, im2, im3);
}

/// A pass of stride 1 or 4, in which a vector spans several twiddles and its results interleave.
template <Frames Stride, class D>
HWY_FLATTEN void narrow_fft_pass(D d, ConstBins from, Bins to, Frames quarter, ConstBins twiddles) {
    using V = hn::Vec<D>;
    for (Frame i = 0; i < quarter; i += lanes(d)) {
        const auto twiddle = [&](int row, V& real, V& imaginary) HWY_ATTR {
            const ConstBins by = twiddles.from(row * quarter + i);
            multiply_complex(real, imaginary, hn::LoadU(d, by.real), hn::LoadU(d, by.imaginary));
        };
        const auto store = [&](float* plane, V first, V second, V third, V fourth) HWY_ATTR {
            if constexpr (Stride == 1) {
                hn::StoreInterleaved4(first, second, third, fourth, d, plane);
            } else {
                store_in_fours(first, d, plane);
                store_in_fours(second, d, plane + 4);
                store_in_fours(third, d, plane + 8);
                store_in_fours(fourth, d, plane + 12);
            }
        };
        fft_butterflies(d, from.from(i), quarter, to.from(4 * i - 3 * (i % Stride)), twiddle, store);
    }
}

/// A pass whose stride is whole vectors. The last pass has no twiddles.
template <bool Last, class D>
HWY_FLATTEN void wide_fft_pass(D d, ConstBins from, Bins to, Frames quarter, Frames stride, ConstBins twiddles) {
    using V = hn::Vec<D>;
    const Frames runs = quarter / stride;
    const auto store = [&](float* plane, V first, V second, V third, V fourth) HWY_ATTR {
        hn::StoreU(first, d, plane);
        hn::StoreU(second, d, plane + stride);
        hn::StoreU(third, d, plane + 2 * stride);
        hn::StoreU(fourth, d, plane + 3 * stride);
    };
    for (Frame run = 0; run < runs; ++run) {
        const auto twiddle = [&](int row, V& real, V& imaginary) HWY_ATTR {
            const ConstBins by = twiddles.from(row * runs + run);
            if (!Last) multiply_complex(real, imaginary, hn::Set(d, *by.real), hn::Set(d, *by.imaginary));
        };
        for (Frame i = 0; i < stride; i += lanes(d)) {
            fft_butterflies(d, from.from(run * stride + i), quarter, to.from(4 * run * stride + i), twiddle, store);
        }
    }
}

/// The last pass when the size is not a power of four.
template <class D>
HWY_INLINE void radix_2_fft_pass(D d, float* plane, Frames half) {
    for (Frame i = 0; i < half; i += lanes(d)) {
        const auto early = hn::LoadU(d, plane + i);
        const auto late = hn::LoadU(d, plane + half + i);
        hn::StoreU(hn::Add(early, late), d, plane + i);
        hn::StoreU(hn::Sub(early, late), d, plane + half + i);
    }
}

/// Transforms the plan's `work`, and returns whichever of `work` and `spare` holds the result.
template <class D>
HWY_NOINLINE Bins complex_fft(D d, const FftPlan& plan) {
    const Frames quarter = plan.points / 4;
    Bins from = plan.work;
    Bins to = plan.spare;
    ConstBins twiddles = plan.twiddles;
    Frames stride = 1;
    for (; stride < quarter; stride *= 4) {
        if (stride == 1) {
            narrow_fft_pass<1>(d, from, to, quarter, twiddles);
        } else if (stride == 4) {
            narrow_fft_pass<4>(d, from, to, quarter, twiddles);
        } else {
            wide_fft_pass<false>(d, from, to, quarter, stride, twiddles);
        }
        twiddles = twiddles.from(3 * (stride < kFftWideStride ? quarter : quarter / stride));
        std::swap(from, to);
    }
    if (stride == quarter) {
        wide_fft_pass<true>(d, from, from, quarter, stride, plan.twiddles);
    } else {
        for (float* plane : {from.real, from.imaginary}) radix_2_fft_pass(d, plane, stride);
    }
    return from;
}

/// Turns the spectrum of (even samples + i odd samples) into that of the samples, or back. Bins k and points - k are
/// made from each other.
template <bool Forward, class D>
HWY_INLINE void untangle_fft(D d, const FftPlan& plan, ConstBins from, Bins to, float scale) {
    const Frames points = plan.points;
    const ConstBins turns = plan.untangling;
    const auto half = hn::Set(d, scale / 2);
    for (Frame low = 0; low < points / 2; low += lanes(d)) {
        const Frame high = points - low - (lanes(d) - 1);
        const auto low_re = hn::Mul(hn::LoadU(d, from.real + low), half);
        const auto low_im = hn::Mul(hn::LoadU(d, from.imaginary + low), half);
        const auto high_re = hn::Mul(hn::Reverse(d, hn::LoadU(d, from.real + high)), half);
        const auto high_im = hn::Mul(hn::Reverse(d, hn::LoadU(d, from.imaginary + high)), half);
        const auto even_re = hn::Add(low_re, high_re);
        const auto even_im = hn::Sub(low_im, high_im);
        auto odd_re = hn::Add(low_im, high_im);
        auto odd_im = hn::Sub(high_re, low_re);
        const auto cosine = hn::LoadU(d, turns.real + low);
        multiply_complex(odd_re, odd_im, Forward ? cosine : hn::Neg(cosine), hn::LoadU(d, turns.imaginary + low));
        hn::StoreU(hn::Add(even_re, odd_re), d, to.real + low);
        hn::StoreU(hn::Add(even_im, odd_im), d, to.imaginary + low);
        hn::StoreU(hn::Reverse(d, hn::Sub(even_re, odd_re)), d, to.real + high);
        hn::StoreU(hn::Reverse(d, hn::Sub(odd_im, even_im)), d, to.imaginary + high);
    }
    to.real[points / 2] = from.real[points / 2] * scale;
    to.imaginary[points / 2] = -from.imaginary[points / 2] * scale;
}

template <class D>
void forward_fft_with(D d, const FftPlan& plan, const float* samples, Bins bins) {
    const Frames points = plan.points;
    const Bins work = plan.work;
    for (Frame i = 0; i < points; i += lanes(d)) {
        auto even = hn::Zero(d);
        auto odd = hn::Zero(d);
        hn::LoadInterleaved2(d, samples + 2 * i, even, odd);
        hn::StoreU(even, d, work.real + i);
        hn::StoreU(odd, d, work.imaginary + i);
    }
    const Bins tangled = complex_fft(d, plan);
    tangled.real[points] = tangled.real[0];
    tangled.imaginary[points] = tangled.imaginary[0];
    untangle_fft<true>(d, plan, tangled, bins, 1);
}

// Swapping the real and imaginary parts before and after a transform inverts it.
template <class D>
void inverse_fft_with(D d, const FftPlan& plan, ConstBins bins, float* samples) {
    const Frames points = plan.points;
    const float scale = 1 / static_cast<float>(points);
    untangle_fft<false>(d, plan, bins, {plan.work.imaginary, plan.work.real}, scale);
    plan.work.imaginary[0] = (bins.real[0] + bins.real[points]) * (scale / 2);
    plan.work.real[0] = (bins.real[0] - bins.real[points]) * (scale / 2);
    const Bins swapped = complex_fft(d, plan);
    for (Frame i = 0; i < points; i += lanes(d)) {
        hn::StoreInterleaved2(hn::LoadU(d, swapped.imaginary + i), hn::LoadU(d, swapped.real + i), d, samples + 2 * i);
    }
}

}  // namespace

void forward_fft(const FftPlan& plan, const float* samples, Bins bins) {
    if (plan.points < 4 * lanes(FftFloats())) return forward_fft_with(FftQuad(), plan, samples, bins);
    forward_fft_with(FftFloats(), plan, samples, bins);
}

void inverse_fft(const FftPlan& plan, ConstBins bins, float* samples) {
    if (plan.points < 4 * lanes(FftFloats())) return inverse_fft_with(FftQuad(), plan, bins, samples);
    inverse_fft_with(FftFloats(), plan, bins, samples);
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(forward_fft);
HWY_EXPORT(inverse_fft);

void forward_fft(const FftPlan& plan, const float* samples, Bins bins) {
    HWY_DYNAMIC_DISPATCH(forward_fft)(plan, samples, bins);
}
void inverse_fft(const FftPlan& plan, ConstBins bins, float* samples) {
    HWY_DYNAMIC_DISPATCH(inverse_fft)(plan, bins, samples);
}

}  // namespace mixdown::kernels
#endif
