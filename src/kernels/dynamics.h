// The steps from a signal's level to a gain on it. Levels and reductions are in octaves of amplitude (6.02 dB).
// Each may write up to kOverrun values past the end of an array of controls, but never past a block.
#pragma once

#include "base/buffer.h"

namespace mixdown::kernels {

/// Peaks are taken, and gains worked out, for cells of this many frames.
inline constexpr Frames kPeakCellFrames = 16;

/// The size of the louder side of each frame.
void frame_peaks(StereoBlock block, float* peaks);

/// The largest size on either side in each cell that `block` touches. It starts `into_cell` frames into the first.
void cell_peaks(StereoBlock block, Frames into_cell, float* peaks);

struct CompressionCurve {
    float threshold = 0;
    float knee = 0;
    float slope = 0;  ///< 1 - 1 / ratio.
};

/// Replaces each peak with the reduction that it asks for.
void peaks_to_reductions(const CompressionCurve& curve, float* values, Frames count);

/// Replaces each reduction r with the gain makeup * 2^-r. A reduction may be as low as -100.
void reductions_to_gains(float* values, float makeup, Frames count);

/// `to` becomes `from` times `gains`. They may be the same block.
void scale_frames(StereoBlock from, const float* gains, StereoBlock to);

/// The same, by a gain that runs in a straight line through each cell, from its knot to the next.
void scale_cells(StereoBlock from, const float* knots, Frames into_cell, StereoBlock to);

/// With a root r for each frame, adds (r^2 - 1) x highs + (r - 1) x band to `sound`.
void lower_highs(StereoBlock sound, StereoBlock highs, StereoBlock band, const float* roots);

}  // namespace mixdown::kernels
