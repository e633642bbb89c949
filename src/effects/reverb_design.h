// From what a reverb is asked for to the lengths and gains of its parts.
#pragma once

#include <array>

#include "effects/settings.h"
#include "kernels/network.h"

namespace mixdown::effects {

struct ReverbDesign {
    static constexpr int kDiffusers = 4;
    static constexpr float kDiffusion = 0.62F;  ///< The all-passes' gain.

    ReverbDesign(const ReverbSettings& settings, SampleRate rate);

    std::array<std::array<Frames, kDiffusers>, 2> diffusers{};  ///< The lengths of each side's all-passes.
    kernels::Network network;                                   ///< Without its heads and rotors.
};

}  // namespace mixdown::effects
