// The steps of a partitioned convolution that work on samples.
#pragma once

#include "base/units.h"

namespace mixdown::kernels {

/// The taps that are applied directly, and the size of the shortest partition.
inline constexpr Frames kHeadTaps = 64;

/// `to` gets, or gains, the input through kHeadTaps taps. The kHeadTaps values before `input` are its past. It may
/// write up to kOverrun values too many.
void apply_head(const float* taps, const float* input, float* to, Frames frames, bool adding);

void add_samples(const float* from, float* to, Frames frames);

}  // namespace mixdown::kernels
