// The phase vocoder's work on each bin. Angles are in turns, from -1/2 to 1/2.
// Each may read and write up to kOverrun values too many.
#pragma once

#include <cstdint>

#include "kernels/fft.h"

namespace mixdown::kernels {

struct VocoderHop {
    Frames size = 0;    ///< Of the transform.
    Frames input = 0;   ///< From the last window to this one. Above 0.
    Frames output = 0;  ///< Likewise.
};

/// `cross` is this window's spectrum times the conjugate of the last, and so tells each bin's true frequency. Adds to
/// each angle what that frequency turns through in the frames by which the output's hop exceeds the input's.
void advance_angles(const VocoderHop& hop, ConstBins cross, float* angles, Frames count);

/// For each bin, the index of the strongest bin within `reach` of it. It reads that far beyond both ends of `powers`.
void find_strongest_neighbours(const float* powers, Frames reach, std::int32_t* neighbours, Frames count);

/// to = e^(2 pi i angles).
void angles_to_rotations(const float* angles, Bins to, Frames count);
/// to = bins x rotations.
void rotate_bins(ConstBins bins, ConstBins rotations, Bins to, Frames count);

}  // namespace mixdown::kernels
