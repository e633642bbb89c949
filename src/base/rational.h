// Exact fractions, for times that are added up first and rounded once.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/units.h"

namespace mixdown {

/// Exact while its denominator is at most 10^24; a finer result is rounded to 24 decimal places.
/// It never overflows: magnitudes stop at 10^13, far beyond any timeline.
class Rational {
public:
    constexpr Rational() = default;
    /// `denominator` must be above 0.
    Rational(std::int64_t numerator, std::int64_t denominator = 1);

    /// The value of text such as "4.095", "-.5" or "1e-05"; nothing for any other text.
    static std::optional<Rational> from_decimal(std::string_view text);

    /// In lowest terms.
    [[nodiscard]] Int128 numerator() const { return numerator_; }
    [[nodiscard]] Int128 denominator() const { return denominator_; }

    [[nodiscard]] std::int64_t floor() const;
    /// The nearest integer, a half upward.
    [[nodiscard]] std::int64_t nearest() const;
    [[nodiscard]] double to_double() const;

    Rational operator-() const;
    Rational operator+(const Rational& other) const;
    Rational operator-(const Rational& other) const { return *this + -other; }
    Rational operator*(const Rational& other) const;
    /// `other` must be above 0.
    Rational operator/(const Rational& other) const;

    bool operator==(const Rational&) const = default;
    bool operator<(const Rational& other) const;

private:
    static Rational reduced(Int128 numerator, Int128 denominator);
    [[nodiscard]] Rational times(Int128 numerator, Int128 denominator) const;

    Int128 numerator_ = 0;
    Int128 denominator_ = 1;
};

/// Walks along first + n x step, each term rounded to the nearest integer, at the cost of two additions a term.
class Progression {
public:
    /// `step` must be above 0.
    Progression(const Rational& first, const Rational& step);

    /// Moves on by one term, and returns by how much the rounded value grew.
    std::int64_t advance() {
        remainder_ += step_remainder_;
        if (remainder_ < denominator_) return whole_step_;
        remainder_ -= denominator_;
        return whole_step_ + 1;
    }

    /// How many of 0, step, 2 x step... lie below `span`; at most 10^13.
    static std::int64_t terms_below(const Rational& span, const Rational& step);

private:
    Int128 remainder_;
    Int128 step_remainder_;
    Int128 denominator_;
    std::int64_t whole_step_;
};

}  // namespace mixdown
