#pragma once

#include "base/units.h"

namespace mixdown::dsp {

/// The coefficient of a one-pole decay with that time constant, over `step` frames. It is 0 where it would be tiny.
inline double decay_per_step(Seconds constant, SampleRate rate, Frames step = 1) {
    constexpr double kMostConstants = 40;
    const double seconds = rate.seconds(step).value;
    return seconds < kMostConstants * constant.value ? math::exp(-seconds / constant.value) : 0;
}

}  // namespace mixdown::dsp
