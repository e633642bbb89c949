// The real fast Fourier transform: a radix-4 Stockham transform of half the size, and a pass that untangles it.
// Each value comes from the same operations at every vector width. dsp/fft.h owns the tables and the memory.
#pragma once

#include "base/units.h"

namespace mixdown::kernels {

/// Complex numbers, with their parts in two arrays.
template <typename T>
struct SplitComplex {
    T* real = nullptr;
    T* imaginary = nullptr;

    [[nodiscard]] SplitComplex from(Frames offset) const { return {real + offset, imaginary + offset}; }
    // NOLINTNEXTLINE(google-explicit-constructor): as a pointer converts to a pointer to const.
    operator SplitComplex<const T>() const { return {real, imaginary}; }
};
using Bins = SplitComplex<float>;
using ConstBins = SplitComplex<const float>;

/// Passes with a shorter stride than this hold a twiddle for each butterfly, and the others one for each run of them.
inline constexpr Frames kFftWideStride = 16;

struct FftPlan {
    Frames points = 0;  ///< Of the complex transform: half the real size, and a power of two from 16.
    /// For each stride 1, 4, 16... below points / 4, three rows: w, w^2 and w^3, where w = e^(-2 pi i j / points) and
    /// j is the butterfly's index, rounded down to a multiple of the stride.
    ConstBins twiddles;
    ConstBins untangling;  ///< e^(-pi i k / points), for k below points / 2.
    Bins work;             ///< points + 1 values.
    Bins spare;            ///< Likewise.
};

/// From 2 x points samples to points + 1 bins, unscaled. Neither touches a value past those.
void forward_fft(const FftPlan& plan, const float* samples, Bins bins);
/// The exact inverse, scale included.
void inverse_fft(const FftPlan& plan, ConstBins bins, float* samples);

}  // namespace mixdown::kernels
