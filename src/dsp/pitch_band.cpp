#include "dsp/pitch_band.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <optional>

#include "dsp/prototypes.h"

namespace mixdown::dsp {
namespace {

struct Oversampling {
    std::int64_t up;
    std::int64_t down;
};

constexpr std::array<Oversampling, 13> kBands{
    {{3, 2}, {5, 4}, {16, 15}, {9, 10}, {3, 4}, {5, 8}, {8, 15}, {9, 20}, {3, 8}, {5, 16}, {4, 15}, {9, 40}, {3, 16}}};

constexpr auto kTopSteps = [] {
    std::array<std::int64_t, kBands.size() - 1> steps{};
    for (std::size_t band = 0; band < steps.size(); ++band)
        steps[band] = math::floor(PitchBand::kLongestStep * kernels::kUnitStep) * kBands[band].down / kBands[band].up;
    return steps;
}();

PeriodicTable copy_filter(std::size_t band) {
    const Prototype& prototype = band == 0 ? kPitchDown : kPitchUp;
    const double ratio = static_cast<double>(kBands[band].up) / static_cast<double>(kBands[band].down);
    return {prototype.width / ratio, kBands[band].up, kBands[band].down,
            [&](double time) { return prototype(time * ratio) * ratio; }};
}

const PitchBand& numbered_band(std::size_t number) {
    static std::array<std::optional<PitchBand>, kBands.size()> bands;
    static std::array<std::once_flag, kBands.size()> built;
    std::call_once(built[number], [&] { bands[number].emplace(number); });
    return *bands[number];  // NOLINT(bugprone-unchecked-optional-access)
}

}  // namespace

const PitchBand& PitchBand::of(std::int64_t step) {
    return numbered_band(std::ranges::lower_bound(kTopSteps, step) - kTopSteps.begin());
}

void PitchBand::prepare_all() {
    for (std::size_t number = 0; number < kBands.size(); ++number) numbered_band(number);
}

// The interpolator reads three frames of the copy on a side, and rounding may add one.
PitchBand::PitchBand(std::size_t number)
    : up_(kBands[number].up),
      down_(kBands[number].down),
      filter_(copy_filter(number)),
      reach_(filter_.kernel().taps / 2 + 5 * down_ / up_ + 2) {}

// Long division, since dividing 128 bits is slow.
Int128 PitchBand::to_copy(Int128 place) const {
    const std::int64_t wholes = static_cast<std::int64_t>(place >> kernels::kFractionBits) * up_;
    const std::int64_t whole = floor_divide(wholes, down_);
    const std::int64_t rest = (wholes - whole * down_) * kernels::kUnitStep + static_cast<std::uint32_t>(place) * up_;
    return Int128{whole} * kernels::kUnitStep + rest / down_;
}

}  // namespace mixdown::dsp
