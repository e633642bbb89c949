#include "dsp/true_peak_meter.h"

#include <algorithm>

#include "dsp/grid.h"
#include "kernels/shapers.h"

namespace mixdown::dsp {

void TruePeakMeter::add(StereoBlock block) noexcept {
    for_each_piece(block, 0, TruePeakDetector::kPiece, [&](StereoBlock piece, Frame /*first*/) {
        kernels::trim_block({}, piece, detector_.head(piece.frames));
        for (const float peak : detector_.peaks(piece.frames, highest_)) highest_ = std::max(highest_, peak);
        detector_.advance(piece.frames);
    });
}

std::optional<Decibels> TruePeakMeter::peak() const {
    const float highest = detector_.last_peak(highest_);
    return highest > 0 ? std::optional(Decibels::from_gain(highest)) : std::nullopt;
}

}  // namespace mixdown::dsp
