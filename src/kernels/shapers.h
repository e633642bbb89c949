// Curves from a sample's value to another.
#pragma once

#include <cstdint>
#include <optional>

#include "base/buffer.h"

namespace mixdown::kernels {

/// A clip at -1 and 1 whose corners are rounded by a quadratic B-spline.
struct Saturation {
    double drive = 1;
    double softness = 0;  ///< The spline's knot spacing for a constant signal. A slope widens it.
    double dry = 0;
    double wet = 1;
};

/// `from[-1]` must hold the sample before the first, which gives the first slope. `to` must not overlap `from`.
void saturate(const Saturation& saturation, const float* from, float* to, Frames frames);

struct GainTrim {
    bool mono = false;  ///< Both sides become (left + right) / 2.
    float gain = 1;
};

/// `to` becomes `from`, trimmed, with 0 for NaN and nothing beyond 1e15. They may be the same block.
void trim_block(GainTrim trim, StereoBlock from, StereoBlock to);

/// Makes zeros positive, and says whether no size is above `limit`. It may say no for the values after the block's end.
bool finish_if_within(StereoBlock block, float limit = 1);

/// Trims in place, bends what lies beyond `soft_limit` toward 1, and clamps to -1..1. Zeros come out positive.
/// Returns the number of samples that the clamp changed, on both sides.
std::int64_t finish_block(GainTrim trim, std::optional<float> soft_limit, StereoBlock block);

}  // namespace mixdown::kernels
