#include "dsp/filter_table.h"

#include <cstdlib>
#include <vector>

namespace mixdown::dsp {
namespace {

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
    kernel_ = {rounds * up, rounds * down, 2 * math::ceil(width / 2)};

    const SampledResponse weight(kernel_.taps, up, response);
    weights_ = Buffer<float>(groups_for(kernel_.outputs) * kernel_.reach() * kGroup);
    for (Frame output = 0; output < kernel_.outputs; ++output) {
        float* column = &weights_[kernel_.first_weight(output)];
        const std::int64_t phase = output * down % up;
        for (Frame tap = 0; tap < kernel_.taps; ++tap) column[tap * kGroup] = static_cast<float>(weight(phase, tap));
    }
    kernel_.weights = weights_.data();
}

FrameRange PeriodicTable::input_for(FrameRange output) const {
    const auto before = [&](Frame frame) { return floor_divide(frame * kernel_.inputs, kernel_.outputs); };
    return {before(output.begin) - (kernel_.taps / 2 - 1), before(output.end - 1) + kernel_.taps / 2 + 1};
}

void PeriodicTable::convert(kernels::ResamplerPlanes planes, FrameRange output) const noexcept {
    const Frames periods = floor_divide(output.begin, kernel_.outputs) * kernel_.outputs;
    kernels::convert_periodic(planes, kernel_, {output.begin - periods, output.end - periods});
}

}  // namespace mixdown::dsp
