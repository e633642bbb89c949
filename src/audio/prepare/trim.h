// Finding where a clip's sound begins and ends.
#pragma once

#include "audio/clips/clip_pairs.h"

namespace mixdown::audio {

struct TrimSettings {
    Decibels threshold{-40};  ///< Against the loudest 10 ms.
    Seconds pad{0.02};
};

/// What is left of `part` without the quiet at its ends.
FrameRange trimmed_part(const ClipPairs& pairs, FrameRange part, const TrimSettings& trim);

/// It reads only as far as the first sound.
bool is_silent(const ClipPairs& pairs, FrameRange part);

}  // namespace mixdown::audio
