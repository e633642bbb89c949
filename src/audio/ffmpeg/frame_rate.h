// The frame rate that a picture was made at, whatever its container has done to the times.
#pragma once

#include <optional>
#include <span>

#include "base/rational.h"

namespace mixdown::audio {

/// The rate of cameras and editors that lies within the share `tolerance` of `rate`, or else `rate` itself.
Rational standard_frame_rate(const Rational& rate, double tolerance = 2e-4);

/// `times` are the frames' timestamps in order, in units of `tick` seconds. `declared` is believed if a fair share of
/// the frames come at that rate: it may be a mere clock, or a guess from the first few frames.
std::optional<Rational> nominal_frame_rate(std::span<const std::int64_t> times, const Rational& tick,
                                           const std::optional<Rational>& declared);

}  // namespace mixdown::audio
