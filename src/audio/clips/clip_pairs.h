#pragma once

#include <memory>
#include <vector>

#include "mixer/clip.h"

namespace mixdown::audio {

/// A sound as the mixer plays it: one mono or stereo clip, or in surround one for each pair of the mix's Layout. All
/// have the same rate and length.
using ClipPairs = std::vector<std::shared_ptr<const mixer::Clip>>;

inline int channels_of(const ClipPairs& pairs) {
    return static_cast<int>(pairs.size()) * pairs.front()->format().channels;
}

}  // namespace mixdown::audio
