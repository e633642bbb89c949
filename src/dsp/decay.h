#pragma once

#include "base/units.h"

namespace mixdown::dsp {

/// The share that `step` frames leave of something that falls to 1 / e in `constant`. 0 where next to nothing is left.
inline double decay_per_step(Seconds constant, SampleRate rate, Frames step = 1) {
    constexpr double kMostConstants = 40;
    const double seconds = rate.seconds(step).value;
    return seconds < kMostConstants * constant.value ? math::exp(-seconds / constant.value) : 0;
}

}  // namespace mixdown::dsp
