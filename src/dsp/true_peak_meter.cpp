#include "dsp/true_peak_meter.h"

namespace mixdown::dsp {

void TruePeakMeter::add(StereoBlock block) noexcept { highest_ = detector_.highest(block, highest_); }

std::optional<Decibels> TruePeakMeter::peak() const {
    const float highest = detector_.last_peak(highest_);
    return highest > 0 ? std::optional(Decibels::from_gain(highest)) : std::nullopt;
}

}  // namespace mixdown::dsp
