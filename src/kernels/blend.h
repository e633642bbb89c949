// Crossing from a dry sound to a wet one.
#pragma once

#include "base/units.h"

namespace mixdown::kernels {

/// `wet` becomes (1 - share) x dry + share x wet. It keeps every value past its end.
void blend(const float* dry, float* wet, const float* shares, Frames frames);

/// `to` becomes dry_gain x to + wet_gain x wet. It keeps every value past its end.
void add_wet(float* to, float dry_gain, const float* wet, float wet_gain, Frames frames);

}  // namespace mixdown::kernels
