// The discrete Fourier transform of real samples, with the same bits on every target.
#pragma once

#include "base/buffer.h"
#include "kernels/fft.h"

namespace mixdown::dsp {

/// Complex values, filled with zeros at first. Each part is a Buffer, so a vector loop may overrun it.
class Spectrum {
public:
    Spectrum() = default;
    explicit Spectrum(Frames size) : real_(size), imaginary_(size) {}

    [[nodiscard]] Frames size() const { return real_.size(); }
    [[nodiscard]] kernels::Bins bins() { return {real_.data(), imaginary_.data()}; }
    [[nodiscard]] kernels::ConstBins bins() const { return {real_.data(), imaginary_.data()}; }

    void clear() {
        std::ranges::fill(real_.span(), 0.0F);
        std::ranges::fill(imaginary_.span(), 0.0F);
    }

private:
    Buffer<float> real_;
    Buffer<float> imaginary_;
};

/// It works in memory of its own, so it serves one thread at a time. Only the constructor allocates or locks.
class RealFft {
public:
    static constexpr Frames kSmallest = 32;
    static constexpr Frames kLargest = Frames{1} << 17;

    /// `size` is a power of two from kSmallest to kLargest.
    explicit RealFft(Frames size);

    [[nodiscard]] Frames size() const { return 2 * plan_.points; }
    /// From 0 Hz to the Nyquist frequency, both included.
    [[nodiscard]] Frames bins() const { return plan_.points + 1; }

    /// Bin k is the sum of samples[n] e^(-2 pi i k n / size). No pointer needs to be aligned, and nothing is touched
    /// past size() samples and bins() bins.
    void forward(const float* samples, kernels::Bins to) noexcept { kernels::forward_fft(plan_, samples, to); }
    /// Undoes forward(), so it divides by the size. It ignores the imaginary parts of the first and last bins.
    void inverse(kernels::ConstBins from, float* samples) noexcept { kernels::inverse_fft(plan_, from, samples); }

private:
    Spectrum work_;
    Spectrum spare_;
    kernels::FftPlan plan_;
};

}  // namespace mixdown::dsp
