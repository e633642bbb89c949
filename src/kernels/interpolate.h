// Reading between samples.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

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

enum class Interpolator : std::uint8_t {
    linear,   ///< It weighs frames 0 and 1 from the position's whole part.
    cubic,    ///< 4-point Hermite, on frames -1 to 2.
    quintic,  ///< On frames -2 to 3 of an oversampled copy: see dsp/pitch_band.h.
};

/// Where an interpolator's samples go. With no gains they are stored at `left`, with up to kOverrun values too many.
/// With them, (sample x curve) x gain is added to each side that is not null, as mix_along() does it.
struct Outlet {
    float* left = nullptr;
    float* right = nullptr;
    std::optional<std::array<float, 2>> gains;
    const float* curve = nullptr;  ///< Null for 1.

    [[nodiscard]] Outlet from(Frames offset) const {
        const auto moved = [offset](auto* plane) { return plane != nullptr ? plane + offset : nullptr; };
        return {moved(left), moved(right), gains, moved(curve)};
    }
};

/// The position is not negative. One frame before those that it weighs must be readable, and kOverrun after them.
void interpolate(Interpolator kind, const float* input, Position position, const Outlet& outlet, Frames frames);
/// Conversion by an exact ratio: output frame i lies (phase + i * down) / up frames into the input.
/// It reads frames 1 - taps / 2 to taps / 2 from there, and may read and write kOverrun values too many.
void convert_rate(ResamplerPlanes planes, std::int64_t phase, std::int64_t up, std::int64_t down,
                  const Polyphase& kernel, Frames frames);

}  // namespace mixdown::kernels
