// Control curves, worked out in double for every frame.
#pragma once

#include "base/units.h"

namespace mixdown::kernels {

/// The value at frame i is offset + scale * f(x), with x = (elapsed + i + lead) * slope kept within 0..1.
struct Curve {
    enum class Function {
        identity,
        smoothstep,
        sine,    ///< sin(x pi / 2), within 1e-8.
        cosine,  ///< cos(x pi / 2), likewise.
        power,   ///< 2^(octaves * x), within 1e-8 of its size.
    };

    Function function = Function::identity;
    Frames elapsed = 0;
    double lead = 0;
    double slope = 0;
    double offset = 0;
    double scale = 1;
    double octaves = 0;
};

/// Both may write up to kOverrun values past `frames`.
void fill_curve(const Curve& curve, float* values, Frames frames);
void multiply_by_curve(const Curve& curve, float* values, Frames frames);

/// Turns pans of -1..1 into the equal-power gains of the two sides, either of which may take their place.
/// It may write up to kOverrun values past `frames`.
void pan_gains(const float* pans, float* left, float* right, Frames frames);

}  // namespace mixdown::kernels
