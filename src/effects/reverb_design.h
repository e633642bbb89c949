// From what a reverb is asked for to the lengths and gains of its parts.
#pragma once

#include <array>
#include <vector>

#include "effects/reverb.h"
#include "kernels/network.h"

namespace mixdown::effects {

/// All that changes with a moving decay. The room keeps its size.
struct ReverbLosses {
    Seconds decay;
    kernels::LineLosses filters{};
    double stored_energy = 0;  ///< What a line carries over all its passes, for each unit put in.
};

/// Where one pair of speakers listens to the lines.
struct ReverbOutlet {
    int pair = 0;
    std::array<Frames, kernels::kNetworkLines> taps{};  ///< How far down each line.
    std::array<float, kernels::kNetworkLines> gains{};
    double excess = 1;  ///< What the taps' sum is to be divided by.
};

class ReverbDesign {
public:
    static constexpr int kDiffusers = 4;
    static constexpr float kDiffusion = 0.62F;  ///< The all-passes' gain.

    ReverbDesign(const ReverbSettings& settings, SampleRate rate, int channels);

    [[nodiscard]] ReverbLosses losses_for(Seconds decay) const noexcept;

    std::array<std::array<Frames, kDiffusers>, 2> diffusers{};  ///< The lengths of each side's all-passes.
    std::array<Frames, kernels::kNetworkLines> lengths{};
    Frames loss_spacing;  ///< The loss filters keep their shape in hertz at high rates by spreading their taps.
    double own_side;      ///< The share of a side's taps that goes to that side.
    double other_side;
    ReverbLosses losses;
    std::vector<ReverbOutlet> outlets;

private:
    double damping_;
    SampleRate rate_;
};

}  // namespace mixdown::effects
