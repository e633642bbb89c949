// The functions that decoder_prelude.h gives the decoders in place of the C library's.
#include <cmath>
#include <numbers>

#include "base/math.h"

extern "C" {

double mixdown_decoder_sin(double x) { return mixdown::math::sin_turns(x / (2 * std::numbers::pi)); }
double mixdown_decoder_cos(double x) { return mixdown::math::cos_turns(x / (2 * std::numbers::pi)); }
double mixdown_decoder_log(double x) { return mixdown::math::log(x); }

/// The only power that they take of a negative number is its square.
double mixdown_decoder_pow(double base, double exponent) { return mixdown::math::pow(std::abs(base), exponent); }

/// A type 0 floor divides by a square root that a damaged packet can make 0.
double mixdown_decoder_exp(double x) { return std::isnan(x) ? 0 : mixdown::math::exp(x); }

/// Halves the angle three times, to below 0.2, where twelve terms of the series are enough.
double mixdown_decoder_atan(double x) {
    for (int halving = 0; halving < 3; ++halving) x /= 1 + std::sqrt(1 + x * x);
    double sum = 0;
    for (int power = 23; power > 0; power -= 2) sum = 1.0 / power - x * x * sum;
    return 8 * x * sum;
}
}
