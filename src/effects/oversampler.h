// Four times oversampling with no look-ahead, for one channel.
//
// Each doubling or halving is an elliptic half-band filter in polyphase form: two parallel chains of first-order
// all-passes that run at the lower rate (Valenzuela and Constantinides, 1983). Up and down again is an all-pass, so
// every frequency keeps its level. The lows come out 4.2 frames late.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "base/units.h"

namespace mixdown::effects {

/// One half-band filter with `Sections` all-passes, which go to its two branches in turn.
template <std::size_t Sections>
class HalfBand {
public:
    using Coefficients = std::array<double, Sections>;
    using TwoSamples = std::array<double, 2>;

    /// One sample becomes two.
    TwoSamples up(const Coefficients& coefficients, double x) noexcept { return branches(coefficients, {x, x}); }

    /// Two samples become one.
    double down(const Coefficients& coefficients, TwoSamples x) noexcept {
        const TwoSamples y = branches(coefficients, {x[1], x[0]});
        return (y[0] + y[1]) / 2;
    }

    /// Zeroes what is too faint to hear or has overflowed, so that no state becomes denormal or stays NaN.
    void settle() noexcept {
        for (double& value : last_) {
            const bool usable = std::abs(value) > 1e-20 && std::abs(value) < 1e30;
            if (!usable) value = 0;
        }
    }

private:
    static_assert(Sections % 2 == 0);

    /// Each section is y[n] = a (x[n] - y[n-1]) + x[n-1].
    TwoSamples branches(const Coefficients& a, TwoSamples x) noexcept {
#pragma GCC unroll 8  // It keeps the samples in registers, and lets the two branches overlap.
        for (std::size_t i = 0; i < Sections; ++i) {
            const double y = a[i] * (x[i % 2] - last_[i + 2]) + last_[i];
            last_[i] = x[i % 2];
            x[i % 2] = y;
        }
        last_[Sections] = x[0];
        last_[Sections + 1] = x[1];
        return x;
    }

    /// Each section's last input, which is also the last output of the one before it; then the branches' last outputs.
    std::array<double, Sections + 2> last_{};
};

/// The two filters between the rate and four times the rate, in one direction.
struct HalfBandPair {
    HalfBand<8> steep;   ///< Between the rate and twice the rate.
    HalfBand<4> gentle;  ///< Between twice and four times.
};

/// `first` is the number of the first frame at the lower rate. How a signal is cut into calls changes no bit.
class Oversampler {
public:
    static constexpr Frames kFactor = 4;

    /// The share of the filters' slowest ringing that one frame leaves.
    static double ringing();

    /// `to` gets kFactor x `frames` samples.
    void up(const float* from, float* to, Frames frames, Frame first) noexcept;
    /// `from` has kFactor x `frames` samples.
    void down(const float* from, float* to, Frames frames, Frame first) noexcept;

private:
    HalfBandPair up_;
    HalfBandPair down_;
};

}  // namespace mixdown::effects
