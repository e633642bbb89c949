// Finds how two recordings of one event lie in time: their offset, and the drift between their clocks.
#pragma once

#include "audio/analysis/speech_map.h"

namespace mixdown::audio {

/// A long stretch at either end of a file in which the match does not hold.
struct Mismatch {
    Seconds from;
    Seconds to;
    std::optional<Seconds> shift;  ///< If it matches there at another offset.
};

struct Alignment {
    Seconds offset;         ///< The place in the reference at which this file's 0 lies.
    double drift = 0;       ///< The share by which this file has more samples for the same time.
    double confidence = 0;  ///< The share of the compared windows that agree.
    std::optional<Mismatch> mismatch;

    [[nodiscard]] Seconds in_reference(Seconds own) const { return {offset.value + own.value / (1 + drift)}; }
};

struct MappedSound {
    const ClipPairs& sound;
    const SpeechMap& map;
};

/// Nothing if there is no clear match.
std::optional<Alignment> align(MappedSound own, MappedSound reference, int threads);

}  // namespace mixdown::audio
