// Places a splice in music to the sample.
#pragma once

#include "audio/clips/clip_pairs.h"

namespace mixdown::audio {

struct SplicePoint {
    Frame leave = 0;
    Frame enter = 0;
};

// How far refine_splice() may move the two frames against each other, and either of them in all.
inline constexpr Seconds kMostLagChange{0.045};
inline constexpr Seconds kMostPlaceChange{0.21};

/// Lines up the onsets round the two places and then their waveforms, just before an attack that will mask the join.
SplicePoint refine_splice(const ClipPairs& sound, SplicePoint rough);

}  // namespace mixdown::audio
