#include "dsp/sinc.h"

#include <algorithm>
#include <array>
#include <mutex>

#include "dsp/filter_table.h"

namespace mixdown::dsp {
namespace {

// Ratios share a table with those up to a semitone below. Any wider, and the lowest would droop under 16 kHz.
constexpr int kPitchBands = 37;
constexpr double kPitchTaps = 32;
constexpr double kPitchCutoff = 0.9;
constexpr double kPitchBeta = 10;
constexpr double kPitchPhases = 128;

double band_ratio(std::size_t band) { return Semitones{static_cast<double>(band)}.ratio(); }

FilterTable pitch_table(std::size_t band) {
    const double ratio = band_ratio(band);
    const double half_width = FilterTable::taps_for(kPitchTaps * ratio) / 2.0;
    // A wider kernel is smoother, so it needs fewer phases for the same error between them.
    return {2 * half_width, static_cast<int>(math::ceil(kPitchPhases / ratio)),
            [&](double time) { return low_pass(kPitchCutoff / ratio, time) * kaiser(kPitchBeta, time / half_width); }};
}

const kernels::Polyphase& band_kernel(std::size_t band) {
    static std::array<FilterTable, kPitchBands> tables;
    static std::array<std::once_flag, kPitchBands> built;
    std::call_once(built[band], [&] { tables[band] = pitch_table(band); });
    return tables[band].kernel();
}

}  // namespace

const kernels::Polyphase& pitch_kernel(std::int64_t step) {
    // A little slack keeps a whole semitone that was written to four decimals in its own band.
    static const auto kTopSteps = [] {
        std::array<std::int64_t, kPitchBands - 1> steps{};
        for (std::size_t i = 0; i < steps.size(); ++i)
            steps[i] = math::ceil(band_ratio(i) * 1.0001 * kernels::kUnitStep);
        return steps;
    }();
    return band_kernel(std::lower_bound(kTopSteps.begin(), kTopSteps.end(), step) - kTopSteps.begin());
}

void prepare_pitch_kernels() {
    for (std::size_t band = 0; band < kPitchBands; ++band) {
        pitch_kernel(math::ceil(band_ratio(band) * kernels::kUnitStep));
    }
}

}  // namespace mixdown::dsp
