#include "base/math.h"

#include <cmath>
#include <numbers>
#include <set>

#include "base/random.h"
#include "base/units.h"
#include "support/catch.h"

namespace mixdown {
namespace {

/// The largest error of `ours` over `least`..`most`, relative to the larger of `floor` and the true value.
template <typename True>
double worst_error(double (*ours)(double), const True& truth, double least, double most, double floor) {
    double worst = 0;
    for (std::uint64_t i = 0; i < 20'000; ++i) {
        const double x = least + (most - least) * RandomKey{}.with(i).unit();
        const long double expected = truth(static_cast<long double>(x));
        worst = std::max(worst, static_cast<double>(std::abs(ours(x) - expected) /
                                                    std::max<long double>(std::abs(expected), floor)));
    }
    return worst;
}

constexpr long double kTurn = 2 * std::numbers::pi_v<long double>;

}  // namespace

TEST_CASE("portable functions agree with the C library's") {
    CHECK(worst_error(
              math::sin_turns, [](auto x) { return std::sin(kTurn * x); }, -4, 4, 1) < 1e-15);
    CHECK(worst_error(
              math::cos_turns, [](auto x) { return std::cos(kTurn * x); }, -4, 4, 1) < 1e-15);
    CHECK(worst_error(
              math::tan_turns, [](auto x) { return std::tan(kTurn * x); }, 1e-6, 0.245, 0) < 1e-14);
    CHECK(worst_error(
              math::exp2, [](auto x) { return std::exp2(x); }, -900, 900, 0) < 1e-15);
    CHECK(worst_error(
              math::exp, [](auto x) { return std::exp(x); }, -30, 30, 0) < 1e-14);
    CHECK(worst_error(
              math::exp10, [](auto x) { return std::pow(10.0L, x); }, -10, 10, 0) < 1e-14);
    CHECK(worst_error(
              math::log2, [](auto x) { return std::log2(x); }, 1e-9, 1000, 1) < 1e-15);
    CHECK(worst_error(
              math::log, [](auto x) { return std::log(x); }, 0.5, 2, 1) < 1e-15);
    CHECK(worst_error(
              math::log10, [](auto x) { return std::log10(x); }, 1e-9, 1000, 1) < 1e-15);
    CHECK(math::pow(0.3, 2.5) == Approx(std::pow(0.3, 2.5)).epsilon(1e-14));
}

TEST_CASE("round values come out exactly") {
    CHECK(math::sin_turns(0.25) == 1);
    CHECK(math::sin_turns(0.5) == 0);
    CHECK(math::cos_turns(0.25) == 0);
    CHECK(math::log2(1024) == 10);
    CHECK(Semitones{-24}.ratio() == 0.25);
    CHECK(Decibels{0}.gain() == 1);
    CHECK(math::exp2(-2000) == 0);
}

TEST_CASE("a half rounds upward, also below zero") {
    CHECK(math::nearest(2.5) == 3);
    CHECK(math::nearest(-2.5) == -2);
    CHECK(math::floor(-0.1) == -1);
    CHECK(math::ceil(0.1) == 1);
    CHECK(SampleRate{44'100}.milliseconds(5) == 221);
}

TEST_CASE("keyed draws are uniform, and neighbouring keys unrelated") {
    constexpr int kDraws = 40'000;
    double sum = 0;
    double squares = 0;
    double products = 0;
    std::set<std::uint64_t> seen;
    for (std::uint64_t i = 0; i < kDraws; ++i) {
        const RandomKey key = RandomKey{7}.with("hit").with(i);
        sum += key.bipolar();
        squares += key.bipolar() * key.bipolar();
        products += key.bipolar() * RandomKey{8}.with("hit").with(i).bipolar();
        seen.insert(key.bits);
    }
    CHECK(sum / kDraws == Approx(0).margin(0.01));
    CHECK(squares / kDraws == Approx(1.0 / 3).margin(0.01));
    CHECK(products / kDraws == Approx(0).margin(0.01));
    CHECK(seen.size() == kDraws);
    CHECK(RandomKey{}.with("ab").with("c") != RandomKey{}.with("a").with("bc"));
}

}  // namespace mixdown
