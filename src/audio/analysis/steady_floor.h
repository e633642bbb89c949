// Finds a recording's noise floor, which may change as a fan starts or stops.
#pragma once

#include "audio/analysis/band_powers.h"

namespace mixdown::audio {

/// The floor over some time, from the steady stretches in it.
struct SteadyFloor {
    FrameRange hops;
    BandPowers powers{};
    BandPowers deviations{};  ///< Relative to those, of the mean of three hops.
};

/// In order of time. None if the sound is never both steady and about as quiet as it gets nearby.
std::vector<SteadyFloor> find_floors(std::span<const BandPowers> hops, SampleRate rate);

}  // namespace mixdown::audio
