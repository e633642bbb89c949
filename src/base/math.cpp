#include "base/math.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>

namespace mixdown::math {
namespace {

constexpr int kMantissaBits = 52;
constexpr int kExponentBias = 1023;
constexpr double kLog2Of10 = std::numbers::ln10 / std::numbers::ln2;

/// 1 / first!, sign / (first + stride)!, and so on.
template <std::size_t Terms>
constexpr std::array<double, Terms> taylor(int first, int stride, double sign) {
    std::array<double, Terms> terms{};
    double factorial = 1;  // Exact up to 22!.
    double term_sign = 1;
    int n = 1;
    for (std::size_t i = 0; i < Terms; ++i, term_sign *= sign) {
        for (; n <= first + stride * static_cast<int>(i); ++n) factorial *= n;
        terms[i] = term_sign / factorial;
    }
    return terms;
}

/// Even and odd powers are summed apart, which halves the chain of dependent operations.
template <std::size_t Terms>
double polynomial(const std::array<double, Terms>& terms, double x) {
    static_assert(Terms % 2 == 0);
    const double square = x * x;
    double even = terms[Terms - 2];
    double odd = terms[Terms - 1];
    for (std::size_t i = Terms - 2; i > 0; i -= 2) {
        even = even * square + terms[i - 2];
        odd = odd * square + terms[i - 1];
    }
    return even + odd * x;
}

/// For |x| <= ln(2) / 2.
double small_expm1(double x) {
    static constexpr auto kTerms = taylor<12>(2, 1, 1);
    return x + x * x * polynomial(kTerms, x);
}

/// sin(turns + quarters / 4).
double shifted_sine(double turns, std::int64_t quarters) {
    static constexpr auto kSine = taylor<8>(3, 2, -1);
    static constexpr auto kCosine = taylor<8>(2, 2, -1);
    const std::int64_t quadrant = nearest(4 * turns);
    const double angle = (turns - static_cast<double>(quadrant) / 4) * (2 * std::numbers::pi);
    const double square = angle * angle;
    quarters += quadrant;
    const double value = (quarters & 1) != 0 ? 1 - square * polynomial(kCosine, square)
                                             : angle - angle * square * polynomial(kSine, square);
    return (quarters & 2) != 0 ? 0 - value : value;
}

}  // namespace

double sin_turns(double turns) { return shifted_sine(turns, 0); }
double cos_turns(double turns) { return shifted_sine(turns, 1); }
double tan_turns(double turns) { return sin_turns(turns) / cos_turns(turns); }

double atan2_turns(double y, double x) {
    const double longer = std::max(std::abs(x), std::abs(y));
    if (longer == 0) return 0;
    // Halving the angle three times leaves a tangent under 0.1, for which Gregory's series is short.
    double tangent = std::min(std::abs(x), std::abs(y)) / longer;
    for (int halving = 0; halving < 3; ++halving) tangent /= 1 + std::sqrt(1 + tangent * tangent);
    double series = 0;
    for (int power = 17; power > 0; power -= 2) series = 1.0 / power - tangent * tangent * series;
    double turns = 4 * tangent * series / std::numbers::pi;
    if (std::abs(y) > std::abs(x)) turns = 0.25 - turns;
    if (x < 0) turns = 0.5 - turns;
    return y < 0 ? -turns : turns;
}

double exp2(double x) {
    if (x < 2 - kExponentBias) return 0;
    x = std::min<double>(x, kExponentBias);
    const std::int64_t whole = nearest(x);
    const auto scale = std::bit_cast<double>(static_cast<std::uint64_t>(whole + kExponentBias) << kMantissaBits);
    return (1 + small_expm1((x - static_cast<double>(whole)) * std::numbers::ln2)) * scale;
}

double exp(double x) { return exp2(x * std::numbers::log2e); }
double exp10(double x) { return exp2(x * kLog2Of10); }

double log2(double x) {
    // ln(m) = 2 atanh(s) with s = (m - 1) / (m + 1), and m within a factor of sqrt(2) of 1.
    static constexpr auto kAtanh = [] {
        std::array<double, 12> terms{};
        for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = 1.0 / static_cast<double>(2 * i + 1);
        return terms;
    }();
    const auto bits = std::bit_cast<std::int64_t>(std::max(x, std::numeric_limits<double>::min()));
    const std::int64_t exponent = (bits - std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2)) >> kMantissaBits;
    const auto mantissa = std::bit_cast<double>(bits - exponent * (std::int64_t{1} << kMantissaBits));
    const double s = (mantissa - 1) / (mantissa + 1);
    return static_cast<double>(exponent) + 2 * std::numbers::log2e * s * polynomial(kAtanh, s * s);
}

double log(double x) { return log2(x) * std::numbers::ln2; }
double log10(double x) { return log2(x) / kLog2Of10; }

double pow(double base, double exponent) {
    if (exponent == 0) return 1;
    if (exponent == 1 || base == 0) return base;
    return exp2(exponent * log2(base));
}

}  // namespace mixdown::math
