// Tells a microphone's own talker from the bleed of others, by comparing it with the microphones beside it.
#pragma once

#include <memory>
#include <span>

#include "audio/analysis/analysis.h"

namespace mixdown::audio {

/// Another recording of the same room.
struct Neighbour {
    std::shared_ptr<const Analysis> analysis;
    Seconds offset;    ///< The place in our file at which its 0 lies.
    double drift = 0;  ///< The share by which it has more samples for the same time.

    bool operator==(const Neighbour&) const = default;
};

/// The map's speech without the bleed. All of it, unless the microphone clearly has a talker of its own.
Spans own_speech(const SpeechMap& map, std::span<const Neighbour> neighbours);

}  // namespace mixdown::audio
