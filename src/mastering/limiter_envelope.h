// The gain that a look-ahead limiter draws from the peaks that it sees coming, one cell of frames at a time.
#pragma once

#include <cstdint>
#include <span>

#include "mastering/moving_windows.h"

namespace mixdown::mastering {

struct LimiterSettings {
    Decibels ceiling{-1};
    Seconds lookahead{0.005};
    Seconds release{0.1};
};

/// The reduction that a peak needs is held, let go, and smoothed by two moving means that together are shorter than
/// the hold. So it has fully arrived `attack_cells()` after the peak was seen, and it never overshoots.
class LimiterEnvelope {
public:
    /// Half a period at 20 Hz: the gain does not move between the peaks of a steady tone.
    static constexpr Seconds kHold{0.025};

    LimiterEnvelope(const LimiterSettings& settings, SampleRate rate);

    /// Peaks up to this level need no reduction. It lies a hair under the ceiling.
    [[nodiscard]] float threshold() const noexcept { return threshold_; }
    [[nodiscard]] Frames attack_cells() const noexcept { return attack_cells_; }

    /// Writes a gain for each of the next cells' peaks, and up to kOverrun values more. It is exactly 1 at rest.
    void draw(std::span<const float> peaks, float* gains) noexcept;

private:
    /// In units of 2^-24 octaves.
    using Reduction = std::int64_t;

    /// In octaves.
    float next_reduction(float peak) noexcept;

    float threshold_;
    Frames mean_cells_;
    Frames attack_cells_;
    double release_;
    MovingMax hold_;
    MovingSum first_sum_;
    MovingSum second_sum_;
    float held_peak_;
    double needed_ = 0;  ///< By `held_peak_`, in octaves.
    double released_ = 0;
    bool resting_ = true;
};

}  // namespace mixdown::mastering
