// The Kaiser-windowed sinc tables that pitch a voice by band-limited interpolation.
#pragma once

#include <cstdint>

#include "kernels/interpolate.h"

namespace mixdown::dsp {

/// The kernel for reading at up to `step` frames a frame (in 32.32, at most 8). Above 1 it is widened by the ratio.
/// The first call for a band of ratios builds its table; later calls neither lock nor allocate.
const kernels::Polyphase& pitch_kernel(std::int64_t step);

/// Builds every band's table, ahead of real-time use.
void prepare_pitch_kernels();

}  // namespace mixdown::dsp
