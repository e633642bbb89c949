// Test signals, and measurements that owe nothing to the product's own arithmetic.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace mixdown::test {

using Signal = std::vector<float>;

inline constexpr int kRate = 48'000;

Signal sine(double hz, std::size_t frames, double gain = 0.5, int rate = kRate);
/// Uniform in -gain..gain.
Signal noise(std::size_t frames, std::uint64_t seed = 1, double gain = 0.25);

double rms_db(std::span<const float> signal);
double peak(std::span<const float> signal);
/// The largest difference between neighbouring samples.
double largest_step(std::span<const float> signal);
/// The largest difference between `signal` and `expected(frame)`.
double largest_error(std::span<const float> signal, const std::function<double(double)>& expected);
bool same_bits(std::span<const float> a, std::span<const float> b);

struct SineFit {
    double amplitude;
    double residue_db;  ///< The RMS level of all that is not the sine.
};
/// The least-squares sine at `hz`.
SineFit fit_sine(std::span<const float> signal, double hz, int rate = kRate);

/// Hann-windowed power spectrum, averaged over pieces of `size` frames, a power of two. Bin k is at k * rate / size.
std::vector<double> power_spectrum(std::span<const float> signal, std::size_t size);
/// The frequency of a steady tone, from its rising zero crossings.
double frequency(std::span<const float> signal, int rate = kRate);

/// Calls `body` once with each SIMD target that this CPU can run, then goes back to the best.
void on_every_target(const std::function<void()>& body);

}  // namespace mixdown::test
