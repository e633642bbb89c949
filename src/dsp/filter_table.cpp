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
    for (auto term = kTerms.rbegin(); term != kTerms.rend(); ++term) sum = sum * quarter_square + *term;
    return sum;
}

}  // namespace

double low_pass(double cutoff, double time) {
    return time == 0 ? cutoff : math::sin_turns(cutoff * time / 2) / (std::numbers::pi * time);
}

double kaiser(double beta, double x) {
    return x >= 1 ? 0 : bessel_i0(beta * beta * (1 - x * x) / 4) / bessel_i0(beta * beta / 4);
}

FilterTable::FilterTable(double width, int phases, Rows rows, FunctionRef<double(double)> response) {
    const int taps = taps_for(width);
    std::vector<double> half(taps / 2 * phases + 1);
    for (std::size_t i = 0; i < half.size(); ++i) half[i] = response(static_cast<double>(i) / phases);
    const auto weight = [&](int phase, int tap) { return half[std::abs((tap - taps / 2 + 1) * phases - phase)]; };

    const int stride = rows == Rows::blended ? 2 * taps : taps;
    rows_ = Buffer<float>(stride * phases);
    for (int phase = 0; phase < phases; ++phase) {
        float* row = &rows_[phase * stride];
        for (int tap = 0; tap < taps; ++tap) {
            row[tap] = static_cast<float>(weight(phase, tap));
            if (rows == Rows::blended) row[taps + tap] = static_cast<float>(weight(phase + 1, tap) - row[tap]);
        }
    }
    kernel_ = {rows_.data(), taps, phases};
}

}  // namespace mixdown::dsp
