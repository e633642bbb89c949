#include "mastering/limiter_envelope.h"

#include <algorithm>
#include <utility>

#include "dsp/decay.h"
#include "kernels/dynamics.h"

namespace mixdown::mastering {
namespace {

using kernels::kPeakCellFrames;

/// A gain that fell faster would make peaks of its own.
constexpr Frames kShortestMeanCells = 3;
/// The limiter keeps a cell either side of a peak at its full reduction, and a cell takes two gains.
constexpr Frames kGuardCells = 3;
constexpr double kReductionsPerOctave = 0x1p24;
/// The release aims this many octaves past 0, so that it gets there.
constexpr double kReleaseOvershoot = 0.001;

/// Covers what meters differ by, and what a moving gain adds between samples. From 96 kHz on, meters oversample by
/// other filters, which ripple more.
Decibels limiter_headroom(SampleRate rate) { return {rate.hz < 96'000 ? 0.06 : 0.15}; }

Frames cells_in(Seconds time, SampleRate rate) { return (rate.frames(time) + kPeakCellFrames - 1) / kPeakCellFrames; }

}  // namespace

LimiterEnvelope::LimiterEnvelope(const LimiterSettings& settings, SampleRate rate)
    : threshold_(static_cast<float>(Decibels{settings.ceiling.value - limiter_headroom(rate).value}.gain())),
      mean_cells_(std::max((cells_in(settings.lookahead, rate) + 1) / 2, kShortestMeanCells)),
      attack_cells_(2 * mean_cells_ - 1),
      release_(dsp::decay_per_step(settings.release, rate, kPeakCellFrames)),
      hold_(attack_cells_ + kGuardCells + cells_in(kHold, rate)),
      first_sum_(mean_cells_),
      second_sum_(mean_cells_),
      held_peak_(threshold_) {}

void LimiterEnvelope::draw(std::span<const float> peaks, float* gains) noexcept {
    std::transform(peaks.begin(), peaks.end(), gains,
                   [&](float peak) { return resting_ && peak <= threshold_ ? 0 : next_reduction(peak); });
    kernels::reductions_to_gains(gains, 1, static_cast<Frames>(peaks.size()));
}

float LimiterEnvelope::next_reduction(float peak) noexcept {
    const float held = hold_.next(std::max(peak, threshold_));
    if (held != std::exchange(held_peak_, held)) needed_ = math::log2(static_cast<double>(held) / threshold_);
    released_ = std::max(needed_, (released_ + kReleaseOvershoot) * release_ - kReleaseOvershoot);
    const Reduction sum = second_sum_.next(first_sum_.next(math::ceil(released_ * kReductionsPerOctave)));
    resting_ = sum == 0;
    const auto terms = static_cast<double>(mean_cells_ * mean_cells_);
    return static_cast<float>(static_cast<double>(sum) / (kReductionsPerOctave * terms));
}

}  // namespace mixdown::mastering
