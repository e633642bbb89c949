// The steps from a signal's level to a gain on it. Levels and reductions are in octaves of amplitude (6.02 dB).
// Each may write up to kOverrun values past the end of an array of controls, but never past a block.
#pragma once

#include <array>

#include "base/buffer.h"

namespace mixdown::kernels {

struct CompressionCurve {
    float threshold = 0;
    float knee = 0;
    float slope = 0;  ///< 1 - 1 / ratio.
};

/// The reduction that the louder side of each frame asks for. It is never quite 0, so no follower goes denormal.
void wanted_reductions(const CompressionCurve& curve, StereoBlock block, float* reductions);

inline constexpr Frames kFollowerStride = 8;

/// A one-pole recursion, unrolled so that each output waits only on the one kFollowerStride frames before it.
struct Follower {
    std::array<float, kFollowerStride> taps{};  ///< The weights of the latest inputs, the newest first.
    double carry = 0;                           ///< The weight of that earlier output.
};

/// `inputs` and `states` each have their last kFollowerStride values before them. `outputs` is `states`, rounded.
struct FollowerSignals {
    const float* inputs = nullptr;
    double* states = nullptr;
    float* outputs = nullptr;
};

/// Each output is the largest of its weighted terms: a peak meter.
void follow_peaks(const Follower& follower, FollowerSignals signals, Frames frames);
/// Each output is the sum of its weighted terms: a low-pass.
void follow_smoothly(const Follower& follower, FollowerSignals signals, Frames frames);

/// Replaces each reduction r with the gain makeup * 2^-r.
void reductions_to_gains(float* values, float makeup, Frames frames);

/// `to` becomes `from` times `gains`. They may be the same block.
void scale_frames(StereoBlock from, const float* gains, StereoBlock to);

}  // namespace mixdown::kernels
