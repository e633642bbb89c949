#include "mastering/true_peak_meter.h"

namespace mixdown::mastering {

std::optional<Decibels> TruePeakMeter::peak() const {
    const float highest = detector_.last_peak(highest_).level;
    return highest > 0 ? std::optional(Decibels::from_gain(highest)) : std::nullopt;
}

}  // namespace mixdown::mastering
