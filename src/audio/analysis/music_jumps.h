// The places between which music can jump unheard, from its self-similarity.
#pragma once

#include "audio/analysis/music_features.h"

namespace mixdown::audio {

/// Two places that are alike, in hops. Play may go from either to the other.
struct MusicJump {
    std::int64_t early = 0;
    std::int64_t late = 0;
    float similarity = 0;  ///< Up to 1.

    [[nodiscard]] double cost() const { return 0.05 + (1.0 - similarity) * (1.0 - similarity); }
};

/// A varied choice of the best. Each keeps the beat and the place in the bar.
std::vector<MusicJump> find_jumps(const MusicFeatures& music);

}  // namespace mixdown::audio
