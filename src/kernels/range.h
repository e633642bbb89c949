#pragma once

#include "base/units.h"

namespace mixdown::kernels {

/// Whether every value is a number, and no greater in size than `limit`. It may read kOverrun values too many.
bool all_within(const float* values, Frames count, float limit);

}  // namespace mixdown::kernels
