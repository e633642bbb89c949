// From what a reverb is asked for to the lengths and gains of its parts.
#pragma once

#include <array>

#include "effects/reverb.h"
#include "kernels/network.h"

namespace mixdown::effects {

struct ReverbDesign {
    static constexpr int kDiffusers = 4;
    static constexpr float kDiffusion = 0.62F;  ///< The all-passes' gain.

    ReverbDesign(const ReverbSettings& settings, SampleRate rate);

    std::array<std::array<Frames, kDiffusers>, 2> diffusers{};  ///< The lengths of each side's all-passes.
    std::array<Frames, kernels::kNetworkLines> lengths{};
    std::array<Frames, kernels::kNetworkLines> taps{};  ///< How far down each line the output listens.
    kernels::Network network;                           ///< Without its pointers and rotors.
};

}  // namespace mixdown::effects
