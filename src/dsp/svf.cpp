#include "dsp/svf.h"

#include <algorithm>
#include <cmath>

namespace mixdown::dsp {

double Svf::ringing() const {
    if (damping < 2) return std::sqrt((1 + warp * (warp - damping)) / (1 + warp * (warp + damping)));
    const double spread = (damping + std::sqrt(damping * damping - 4)) / 2;
    const auto radius = [](double pole) { return std::abs(1 - pole) / (1 + pole); };
    return std::max(radius(warp * spread), radius(warp / spread));
}

double prewarp(Hertz frequency, SampleRate rate) {
    return math::tan_turns(std::min(frequency.value / rate.hz, 0.49) / 2);
}

}  // namespace mixdown::dsp
