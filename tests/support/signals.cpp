#include "support/signals.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <numbers>

#include "base/random.h"
#include "kernels/target.h"

namespace mixdown::test {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

void transform(std::vector<std::complex<double>>& bins) {
    const std::size_t size = bins.size();
    for (std::size_t i = 1, reversed = 0; i < size; ++i) {
        for (std::size_t bit = size / 2; ((reversed ^= bit) & bit) == 0;) bit /= 2;
        if (i < reversed) std::swap(bins[i], bins[reversed]);
    }
    for (std::size_t half = 1; half < size; half *= 2) {
        for (std::size_t k = 0; k < half; ++k) {
            const auto twiddle = std::polar(1.0, -kTurn * static_cast<double>(k) / static_cast<double>(2 * half));
            for (std::size_t i = k; i < size; i += 2 * half) {
                const auto odd = bins[i + half] * twiddle;
                bins[i + half] = bins[i] - odd;
                bins[i] += odd;
            }
        }
    }
}

}  // namespace

Signal sine(double hz, std::size_t frames, double gain, int rate) {
    Signal signal(frames);
    for (std::size_t i = 0; i < frames; ++i) {
        signal[i] = static_cast<float>(gain * std::sin(kTurn * hz * static_cast<double>(i) / rate));
    }
    return signal;
}

Signal noise(std::size_t frames, std::uint64_t seed, double gain) {
    Signal signal(frames);
    for (std::size_t i = 0; i < frames; ++i) signal[i] = static_cast<float>(gain * RandomKey{seed}.with(i).bipolar());
    return signal;
}

double rms_db(std::span<const float> signal) {
    double energy = 0;
    for (const double sample : signal) energy += sample * sample;
    return 10 * std::log10(energy / static_cast<double>(signal.size()) + 1e-40);
}

double peak(std::span<const float> signal) {
    return largest_error(signal, [](double) { return 0; });
}

double largest_step(std::span<const float> signal) {
    return largest_error(signal.subspan(1), [&](double frame) { return signal[static_cast<std::size_t>(frame)]; });
}

double largest_error(std::span<const float> signal, const std::function<double(double)>& expected) {
    double largest = 0;
    for (std::size_t i = 0; i < signal.size(); ++i) {
        const double error = std::abs(signal[i] - expected(static_cast<double>(i)));
        if (std::isnan(error)) return HUGE_VAL;
        largest = std::max(largest, error);
    }
    return largest;
}

bool same_bits(std::span<const float> a, std::span<const float> b) {
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size_bytes()) == 0);
}

SineFit fit_sine(std::span<const float> signal, double hz, int rate) {
    const auto angle = [&](std::size_t i) { return kTurn * hz * static_cast<double>(i) / rate; };
    double ss = 0, sc = 0, cc = 0, xs = 0, xc = 0;
    for (std::size_t i = 0; i < signal.size(); ++i) {
        const double s = std::sin(angle(i)), c = std::cos(angle(i));
        ss += s * s;
        sc += s * c;
        cc += c * c;
        xs += signal[i] * s;
        xc += signal[i] * c;
    }
    const double determinant = ss * cc - sc * sc;
    const double a = (xs * cc - xc * sc) / determinant, b = (xc * ss - xs * sc) / determinant;
    Signal residue(signal.size());
    for (std::size_t i = 0; i < signal.size(); ++i) {
        residue[i] = static_cast<float>(signal[i] - a * std::sin(angle(i)) - b * std::cos(angle(i)));
    }
    return {std::hypot(a, b), rms_db(residue)};
}

std::vector<double> power_spectrum(std::span<const float> signal, std::size_t size) {
    std::vector<double> power(size / 2 + 1);
    std::vector<std::complex<double>> bins(size);
    const std::size_t pieces = signal.size() / size;
    for (std::size_t piece = 0; piece < pieces; ++piece) {
        for (std::size_t i = 0; i < size; ++i) {
            const double window = 1 - std::cos(kTurn * static_cast<double>(i) / static_cast<double>(size));
            bins[i] = signal[piece * size + i] * window / static_cast<double>(size);
        }
        transform(bins);
        for (std::size_t k = 0; k < power.size(); ++k) power[k] += std::norm(bins[k]) / static_cast<double>(pieces);
    }
    return power;
}

double frequency(std::span<const float> signal, int rate) {
    std::vector<double> crossings;
    for (std::size_t i = 1; i < signal.size(); ++i) {
        if (signal[i - 1] < 0 && signal[i] >= 0) {
            crossings.push_back(static_cast<double>(i) - signal[i] / (signal[i] - signal[i - 1]));
        }
    }
    if (crossings.size() < 2) return 0;
    return rate * static_cast<double>(crossings.size() - 1) / (crossings.back() - crossings.front());
}

void on_every_target(const std::function<void()>& body) {
    const auto targets = kernels::targets();
    for (const auto& target : targets) {
        kernels::use_target(target);
        body();
    }
    kernels::use_target(targets.front());
}

}  // namespace mixdown::test
