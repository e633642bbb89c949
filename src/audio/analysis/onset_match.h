// The coarse step of an alignment: cross-correlation of two onset envelopes, in pieces that are too short to drift.
#pragma once

#include <span>
#include <vector>

namespace mixdown::audio {

/// A moment of one recording, and how much later it comes in the other, both in seconds.
struct LagPoint {
    double at = 0;
    double lag = 0;
    double weight = 1;
};

/// lag = offset + slope x at.
struct LagLine {
    double offset = 0;
    double slope = 0;

    [[nodiscard]] double lag_at(double at) const { return offset + slope * at; }
};

/// A little over the 300 ppm that the manual promises.
inline constexpr double kSteepestLag = 350e-6;

/// By weighted least squares, through one point or more.
LagLine fit_line(std::span<const LagPoint> points);

/// The likeliest few lines, the best first. Each is right to some hundredths of a second, if it is right at all.
std::vector<LagLine> match_onsets(std::span<const float> own, std::span<const float> reference);

}  // namespace mixdown::audio
