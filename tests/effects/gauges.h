// Measurements and models that share no code with the product.
#pragma once

#include "effects/rig.h"

namespace mixdown::test {

double decibels(double gain);

/// `signal` through the band's textbook biquad (Bristow-Johnson's formulas), in long double.
Signal biquad(const effects::EqBand& band, const Signal& signal, int rate = kRate);
/// Adds as much of the convolution as `sum` has room for. Zeros in `input` cost nothing.
void add_convolution(const Signal& input, const Signal& taps, std::vector<double>& sum);
/// The RMS level of the difference, relative to that of `expected`.
double error_db(const Signal& signal, const Signal& expected);

/// Twice the time in which the energy still to come in the octave round `hz` falls from -5 to -35 dB.
double decay_seconds(const Stereo& response, double hz, int rate = kRate);
/// The share of samples beyond the RMS level, over that share in Gaussian noise (Abel and Huang's echo density).
double echo_density(std::span<const float> window);
double correlation(std::span<const float> a, std::span<const float> b);
/// How far the strongest spectral line from 200 Hz to 4 kHz stands over the mean of its neighbours.
double strongest_line_db(std::span<const float> signal, std::size_t size);
/// The power that `wanted(bin)` rejects, relative to the power that it accepts, in a spectrum of the whole signal.
double stray_power_db(std::span<const float> signal, const std::function<bool(int bin)>& wanted, int last_bin);

struct Reading {
    double lufs = 0;
    double range = 0;
    double true_peak_db = 0;
};

Reading read_by_libebur128(const Stereo& sound, int rate = kRate, int channels = 2);
/// By ffmpeg's ebur128 filter, which gives the peak to a thousandth of full scale.
double true_peak_by_ffmpeg(const Stereo& sound, int rate = kRate);

}  // namespace mixdown::test
