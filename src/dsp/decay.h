#pragma once

#include "base/units.h"

namespace mixdown::dsp {

/// The share that each frame leaves of something that falls to 1 / e in `constant`. 0 for a constant of 0.
inline double decay_per_frame(Seconds constant, SampleRate rate) {
    return constant.value > 0 ? math::exp(-1 / (constant.value * rate.hz)) : 0;
}

}  // namespace mixdown::dsp
