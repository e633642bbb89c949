// Tones and noise, each a pure function of a phase or an index. All may write up to kOverrun values too many.
#pragma once

#include <cstdint>

#include "base/random.h"
#include "kernels/interpolate.h"

namespace mixdown::kernels {

// Here a Position's 64 bits are one turn, and they wrap.

void sine_wave(Position phase, float* output, Frames frames);
/// The same for a phase with no slope, in a third of the operations. A sample's rounding depends on where its cell
/// begins.
void steady_sine(Position phase, float* output, Frames frames);
inline constexpr Frames kSineCell = 32;
/// These two round their edges (PolyBLEP) over `edge` turns a side: what one frame covers, at most a half.
void square_wave(Position phase, float edge, float* output, Frames frames);
void saw_wave(Position phase, float edge, float* output, Frames frames);

/// Uniform in -1..1.
void white_noise(RandomKey key, Frame first, float* output, Frames frames);
/// Voss-McCartney: the sum of `octaves` rows of white noise, each at half the rate of the last and joined by straight
/// lines.
void pink_noise(RandomKey key, int octaves, Frame first, float* output, Frames frames);

}  // namespace mixdown::kernels
