#pragma once

#include <vector>

#include "base/units.h"

namespace mixdown::effects {

/// A file that an effect reads, at the rate at which the effect runs. One object serves every use of the file.
struct ImpulseResponse {
    static constexpr Seconds kLongest{30};

    /// One, two or four of one length, and not all zeros. Four are LL, LR, RL, RR: the input's side, then the output's.
    std::vector<std::vector<float>> channels;
};

}  // namespace mixdown::effects
