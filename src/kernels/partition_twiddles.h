// The layout of partitions.h's spectra, and the table of its transform.
#pragma once

#include <vector>

#include "base/units.h"

namespace mixdown::kernels {

/// A spectrum comes in chunks: this many real parts, and then their imaginary parts.
inline constexpr Frames kChunkBins = 64;
inline constexpr Frames kChunkValues = 2 * kChunkBins;

/// A pass has three twiddles: a fourth root r of its modulus's constant, r^2 and r^3.
inline constexpr Frames kPassTwiddles = 6;
/// The last two passes over a chunk have theirs in rows of 16, one for each lane.
inline constexpr Frames kChunkRow = 16;
inline constexpr Frames kChunkTwiddles = 2 * kPassTwiddles * kChunkRow;

std::vector<float> partition_twiddles(Frames points);

}  // namespace mixdown::kernels
