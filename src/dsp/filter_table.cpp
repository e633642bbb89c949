#include "dsp/filter_table.h"

#include <array>
#include <cstdlib>
#include <numbers>
#include <vector>

namespace mixdown::dsp {
namespace {

/// The modified Bessel function I0(x), given x^2 / 4.
double bessel_i0(double quarter_square) {
    static constexpr auto kTerms = [] {
        std::array<double, 24> terms{1};
        for (std::size_t k = 1; k < terms.size(); ++k) terms[k] = terms[k - 1] / static_cast<double>(k * k);
        return terms;
    }();
    double sum = 0;
    for (std::size_t i = kTerms.size(); i-- > 0;) sum = sum * quarter_square + kTerms[i];
    return sum;
}

/// A symmetric response, worked out once for each distance from its centre.
class SampledResponse {
public:
    SampledResponse(Frames taps, std::int64_t phases, FunctionRef<double(double)> response)
        : taps_(taps), phases_(phases), half_(taps / 2 * phases + 1) {
        for (std::size_t i = 0; i < half_.size(); ++i)
            half_[i] = response(static_cast<double>(i) / static_cast<double>(phases));
    }

    double operator()(std::int64_t phase, Frame tap) const {
        return half_[std::abs((tap - taps_ / 2 + 1) * phases_ - phase)];
    }

private:
    Frames taps_;
    std::int64_t phases_;
    std::vector<double> half_;
};

}  // namespace

double low_pass(double cutoff, double time) {
    return time == 0 ? cutoff : math::sin_turns(cutoff * time / 2) / (std::numbers::pi * time);
}

double kaiser(double beta, double x) {
    return x >= 1 ? 0 : bessel_i0(beta * beta * (1 - x * x) / 4) / bessel_i0(beta * beta / 4);
}

FilterTable::FilterTable(double width, int phases, FunctionRef<double(double)> response) {
    const int taps = taps_for(width);
    const SampledResponse weight(taps, phases, response);
    rows_ = Buffer<float>(2 * taps * phases);
    for (int phase = 0; phase < phases; ++phase) {
        float* row = &rows_[phase * 2 * taps];
        for (int tap = 0; tap < taps; ++tap) {
            row[tap] = static_cast<float>(weight(phase, tap));
            row[taps + tap] = static_cast<float>(weight(phase + 1, tap) - row[tap]);
        }
    }
    kernel_ = {rows_.data(), taps, phases};
}

PeriodicTable::PeriodicTable(double width, std::int64_t up, std::int64_t down, FunctionRef<double(double)> response) {
    constexpr Frames kGroup = kernels::Periodic::kGroup;
    const auto groups_for = [](Frames outputs) { return (outputs + kGroup - 1) / kGroup; };
    // A period that is several of the ratio's own can fill its last group better.
    std::int64_t rounds = 1;
    while (10 * groups_for(rounds * up) * kGroup > 11 * rounds * up) ++rounds;
    kernel_ = {rounds * up, rounds * down, FilterTable::taps_for(width)};

    const SampledResponse weight(kernel_.taps, up, response);
    weights_ = Buffer<float>(groups_for(kernel_.outputs) * kernel_.reach() * kGroup);
    for (Frame output = 0; output < kernel_.outputs; ++output) {
        float* column = &weights_[kernel_.first_weight(output)];
        const std::int64_t phase = output * down % up;
        for (Frame tap = 0; tap < kernel_.taps; ++tap) column[tap * kGroup] = static_cast<float>(weight(phase, tap));
    }
    kernel_.weights = weights_.data();
}

}  // namespace mixdown::dsp
