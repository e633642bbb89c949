// Finding where a clip's sound begins and ends.
#pragma once

#include <memory>
#include <span>

#include "mixer/clip.h"

namespace mixdown::audio {

/// A clip, then the further pairs of channels that it has in surround.
using ClipPairs = std::vector<std::shared_ptr<const mixer::Clip>>;

struct TrimSettings {
    Decibels threshold{-40};  ///< Against the loudest 10 ms.
    Seconds pad{0.02};
};

/// What is left of `part` without the quiet at its ends.
FrameRange trimmed_part(const ClipPairs& pairs, FrameRange part, const TrimSettings& trim);

/// It reads only as far as the first sound.
bool is_silent(const ClipPairs& pairs, FrameRange part);

}  // namespace mixdown::audio
