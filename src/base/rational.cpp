#include "base/rational.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/assert.h"

namespace mixdown {
namespace {

constexpr Int128 power_of_ten(std::int64_t exponent) {
    Int128 power = 1;
    for (; exponent > 0; --exponent) power *= 10;
    return power;
}

constexpr Int128 kFinest = power_of_ten(24);
constexpr Int128 kLargest = power_of_ten(13);
/// No numerator has more digits, so that sums of several still fit.
constexpr std::int64_t kNumeratorDigits = 37;

constexpr Int128 magnitude(Int128 value) { return value < 0 ? -value : value; }

/// Neither may be negative. Wide division is slow, so it is used only until both fit a word.
Int128 common_divisor(Int128 a, Int128 b) {
    if (a == 1 || b == 1) return 1;
    while (((a | b) >> 64) != 0) {
        if (b == 0) return a;
        a = std::exchange(b, a % b);
    }
    return std::gcd(static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b));
}

Int128 floor_quotient(Int128 dividend, Int128 divisor) {
    if (divisor == 1) return dividend;
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

/// a x b / c to the nearest integer, bit by bit so that the product need not fit. `c` is above 0.
Int128 scaled(Int128 a, Int128 b, Int128 c) {
    __extension__ using Unsigned = unsigned __int128;
    const auto divisor = static_cast<Unsigned>(c);
    const Int128 whole = magnitude(b) / c;
    const auto part = static_cast<Unsigned>(magnitude(b) % c);
    Int128 quotient = 0;
    Unsigned remainder = 0;
    const auto add = [&](Int128 to_quotient, Unsigned to_remainder) {
        remainder += to_remainder;
        const bool carry = remainder >= divisor;
        if (carry) remainder -= divisor;
        quotient = std::min(quotient + to_quotient + (carry ? 1 : 0), kLargest * kFinest);
    };
    for (int bit = 126; bit >= 0; --bit) {
        add(quotient, remainder);
        if (((magnitude(a) >> bit) & 1) != 0) add(whole, part);
    }
    add(0, divisor / 2);
    return (a < 0) != (b < 0) ? -quotient : quotient;
}

Int128 in_finest_steps(const Rational& value) { return scaled(value.numerator(), kFinest, value.denominator()); }

/// Two numerators over one denominator.
struct Aligned {
    Int128 first;
    Int128 second;
    Int128 denominator;
};

Aligned aligned(const Rational& a, const Rational& b) {
    if (a.denominator() == b.denominator()) return {a.numerator(), b.numerator(), a.denominator()};
    const Int128 shared = common_divisor(a.denominator(), b.denominator());
    const Int128 widen_a = b.denominator() / shared;
    Int128 denominator = 0;
    if (__builtin_mul_overflow(a.denominator(), widen_a, &denominator) || denominator > kFinest) {
        return {in_finest_steps(a), in_finest_steps(b), kFinest};
    }
    return {a.numerator() * widen_a, b.numerator() * (a.denominator() / shared), denominator};
}

bool take_sign(std::string_view& text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    return negative;
}

/// What follows the digits: nothing, or an exponent such as "e-05".
std::optional<std::int64_t> decimal_exponent(std::string_view text) {
    if (text.empty()) return 0;
    if (text.front() != 'e' && text.front() != 'E') return std::nullopt;
    text.remove_prefix(1);
    const bool negative = take_sign(text);
    if (text.empty()) return std::nullopt;
    std::int64_t exponent = 0;
    for (const char digit : text) {
        if (digit < '0' || digit > '9') return std::nullopt;
        exponent = std::min<std::int64_t>(exponent * 10 + (digit - '0'), 1'000'000'000);
    }
    return negative ? -exponent : exponent;
}

}  // namespace

Rational::Rational(std::int64_t numerator, std::int64_t denominator) {
    MIXDOWN_EXPECTS(denominator > 0);
    *this = reduced(numerator, denominator);
}

Rational Rational::reduced(Int128 numerator, Int128 denominator) {
    if (const Int128 shared = common_divisor(magnitude(numerator), denominator); shared > 1) {
        numerator /= shared;
        denominator /= shared;
    }
    if (denominator > kFinest) return reduced(scaled(numerator, kFinest, denominator), kFinest);
    const bool too_large = magnitude(numerator) > kLargest * denominator;
    Rational result;
    result.numerator_ = too_large ? std::clamp(numerator, -kLargest, kLargest) : numerator;
    result.denominator_ = too_large ? 1 : denominator;
    return result;
}

std::optional<Rational> Rational::from_decimal(std::string_view text) {
    constexpr Int128 kFull = power_of_ten(kNumeratorDigits - 1);
    const bool negative = take_sign(text);
    Int128 digits = 0;
    std::int64_t exponent = 0;
    bool any_digit = false;
    bool after_point = false;
    for (; !text.empty(); text.remove_prefix(1)) {
        const char letter = text.front();
        if (letter == '.' && !std::exchange(after_point, true)) continue;
        if (letter < '0' || letter > '9') break;
        any_digit = true;
        const bool fits = digits < kFull;
        if (fits) digits = digits * 10 + (letter - '0');
        exponent += (fits ? 0 : 1) - (after_point ? 1 : 0);
    }
    const std::optional<std::int64_t> written = decimal_exponent(text);
    if (!any_digit || !written) return std::nullopt;

    exponent += *written;
    for (; exponent > 0 && digits != 0 && digits <= kLargest; --exponent) digits *= 10;
    for (; exponent < -kNumeratorDigits && digits != 0; ++exponent) digits /= 10;
    if (digits == 0) return Rational{};
    return reduced(negative ? -digits : digits, power_of_ten(-exponent));
}

std::int64_t Rational::floor() const { return static_cast<std::int64_t>(floor_quotient(numerator_, denominator_)); }

std::int64_t Rational::nearest() const {
    return static_cast<std::int64_t>(floor_quotient(numerator_ + denominator_ / 2, denominator_));
}

double Rational::to_double() const { return static_cast<double>(numerator_) / static_cast<double>(denominator_); }

Rational Rational::operator-() const {
    Rational result = *this;
    result.numerator_ = -numerator_;
    return result;
}

Rational Rational::operator+(const Rational& other) const {
    const Aligned terms = aligned(*this, other);
    return reduced(terms.first + terms.second, terms.denominator);
}

Rational Rational::times(Int128 numerator, Int128 denominator) const {
    const Int128 across = common_divisor(magnitude(numerator_), denominator);
    const Int128 back = common_divisor(magnitude(numerator), denominator_);
    Int128 above = 0;
    Int128 below = 0;
    if (__builtin_mul_overflow(numerator_ / across, numerator / back, &above) ||
        __builtin_mul_overflow(denominator_ / back, denominator / across, &below) || above < -kLargest * kFinest) {
        return reduced(scaled(in_finest_steps(*this), numerator, denominator), kFinest);
    }
    return reduced(above, below);
}

Rational Rational::operator*(const Rational& other) const { return times(other.numerator_, other.denominator_); }

Rational Rational::operator/(const Rational& other) const { return times(other.denominator_, other.numerator_); }

bool Rational::operator<(const Rational& other) const {
    const Aligned terms = aligned(*this, other);
    return terms.first < terms.second;
}

Progression::Progression(const Rational& first, const Rational& step) {
    const Aligned terms = aligned(first, step);
    denominator_ = terms.denominator;
    const Int128 shifted = terms.first + denominator_ / 2;
    remainder_ = shifted - floor_quotient(shifted, denominator_) * denominator_;
    whole_step_ = static_cast<std::int64_t>(terms.second / denominator_);
    step_remainder_ = terms.second % denominator_;
}

std::int64_t Progression::terms_below(const Rational& span, const Rational& step) {
    const Aligned terms = aligned(span, step);
    const Int128 count = -floor_quotient(-terms.first, std::max<Int128>(terms.second, 1));
    return static_cast<std::int64_t>(std::clamp<Int128>(count, 0, kLargest));
}

}  // namespace mixdown
