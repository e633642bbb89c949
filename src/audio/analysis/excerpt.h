// Reading any frames of a sound, with silence before its start and after its end.
#pragma once

#include <algorithm>
#include <array>

#include "audio/clips/clip_pairs.h"
#include "base/audio_block.h"

namespace mixdown::audio {

/// `to` has the sound's channels. It may write up to kOverrun values too many.
void read_excerpt(const ClipPairs& sound, Frame first, const AudioBlock& to);
/// The sum of its channels.
Buffer<float> mono_excerpt(const ClipPairs& sound, FrameRange frames);

/// Several sums in a fixed order let the compiler use vectors, for the same bits everywhere.
inline float dot_product(const float* a, const float* b, Frames count) {
    std::array<float, 8> sums{};
    const Frames whole = count - count % std::ssize(sums);
    for (Frame at = 0; at < whole; at += std::ssize(sums)) {
        for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += a[at + lane] * b[at + lane];
    }
    for (Frame at = whole; at < count; ++at) sums[0] += a[at] * b[at];
    return ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}

/// How far from the middle one of three values the top of the parabola through them lies.
inline double parabolic_offset(double before, double peak, double after) {
    const double curvature = 2 * peak - before - after;
    return curvature > 0 ? std::clamp((after - before) / (2 * curvature), -0.5, 0.5) : 0;
}

}  // namespace mixdown::audio
