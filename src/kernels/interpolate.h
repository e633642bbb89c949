// Reading between samples.
#pragma once

#include <cstdint>

#include "base/units.h"

namespace mixdown::kernels {

inline constexpr int kFractionBits = 32;
inline constexpr std::int64_t kUnitStep = std::int64_t{1} << kFractionBits;

/// A read position in 32.32 fixed point. After each frame it moves by `step`, and `step` by `slope`.
/// It is all in integers, so that where a run of frames is cut changes nothing.
struct Position {
    std::int64_t position = 0;
    std::int64_t step = kUnitStep;
    std::int64_t slope = 0;
};

/// Planar input and output. For mono, `right` is null in both.
struct ResamplerPlanes {
    const float* left = nullptr;
    const float* right = nullptr;
    float* left_out = nullptr;
    float* right_out = nullptr;
};

/// A filter at `phases` fractional delays. Each row is `taps` coefficients, then `taps` differences to the next row.
struct Polyphase {
    const float* rows = nullptr;
    int taps = 0;  ///< A multiple of 16.
    int phases = 0;
};

// Each reads around the position, which must not be negative, and may read and write kOverrun values too many.

/// Reads frames 0 and 1 from the position's whole part.
void interpolate_linear(ResamplerPlanes planes, Position position, Frames frames);
/// 4-point Hermite. Reads frames -1 to 2.
void interpolate_cubic(ResamplerPlanes planes, Position position, Frames frames);
/// Reads frames 1 - taps / 2 to taps / 2.
void interpolate_sinc(ResamplerPlanes planes, Position position, const Polyphase& kernel, Frames frames);

/// Conversion by an exact ratio: output frame i lies (phase + i * down) / up frames into the input.
/// Reads as interpolate_sinc() does.
void convert_rate(ResamplerPlanes planes, std::int64_t phase, std::int64_t up, std::int64_t down,
                  const Polyphase& kernel, Frames frames);

}  // namespace mixdown::kernels
