// Elementary functions that give the same bits on every platform, which the C library's do not.
// They use only + - * / and the square root, and are within a few units in the last place.
#pragma once

#include <cstdint>

namespace mixdown::math {

/// The largest integer that is not above `x`, for |x| < 2^63.
constexpr std::int64_t floor(double x) {
    const auto whole = static_cast<std::int64_t>(x);
    return static_cast<double>(whole) > x ? whole - 1 : whole;
}
constexpr std::int64_t ceil(double x) { return -floor(-x); }
/// The nearest integer, a half upward.
constexpr std::int64_t nearest(double x) { return floor(x + 0.5); }

/// Angles are in turns (one turn is 2 pi), which reduce exactly. Quarter turns give exact results.
double sin_turns(double turns);
double cos_turns(double turns);
double tan_turns(double turns);
/// The angle of the point (x, y), from -1/2 to 1/2; 0 at the origin.
double atan2_turns(double y, double x);

/// Exact for whole `x`. Gives 0 rather than a denormal, and saturates rather than overflows.
double exp2(double x);
double exp(double x);
double exp10(double x);

/// `x` must be above 0. Exact for powers of two.
double log2(double x);
double log(double x);
double log10(double x);
/// `base` must not be negative.
double pow(double base, double exponent);

}  // namespace mixdown::math
