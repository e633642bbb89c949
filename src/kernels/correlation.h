// Finding where two pieces of sound are alike, and joining them there.
// Each may read and write up to kOverrun values too many.
#pragma once

#include "base/units.h"

namespace mixdown::kernels {

/// The sum of (samples[i + 1] - samples[i])^2, for i below `frames`.
float slope_energy(const float* samples, Frames frames);

/// sums += samples^2.
void add_sample_powers(const float* samples, float* sums, Frames frames);

/// Divides each correlation by the root of its energy, which is above 0. Returns the first place of the largest.
Frame normalise_correlations(float* correlations, const float* energies, Frames count);

/// Fades from `leaving` to `entering` as `rise` goes from 0 to 1. The power stays level if the two have the correlation
/// coefficient `likeness`, from 0 to 1.
void splice(const float* leaving, const float* entering, const float* rise, float likeness, float* to, Frames frames);

}  // namespace mixdown::kernels
