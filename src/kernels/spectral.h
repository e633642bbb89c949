// The steps that short-time analysis and synthesis share. Each may read and write up to kOverrun values too many.
#pragma once

#include "kernels/fft.h"

namespace mixdown::kernels {

/// Makes NaN, and what lies 240 dB under full scale, into 0, and clips 180 dB above it. The power of a spectrum of such
/// samples is then finite, and next to never denormal.
void confine_samples(float* samples, Frames frames);

/// to = samples x window.
void apply_window(const float* samples, const float* window, float* to, Frames frames);
/// sums += samples x window.
void add_windowed(const float* samples, const float* window, float* sums, Frames frames);

/// powers += |bins|^2.
void add_powers(ConstBins bins, float* powers, Frames count);
/// sums += bins x the conjugate of `reference`: the spectrum of their correlation.
void add_cross_spectrum(ConstBins bins, ConstBins reference, Bins sums, Frames count);

}  // namespace mixdown::kernels
