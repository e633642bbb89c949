// The highest true peak of a signal (ITU-R BS.1770-4, annex 2).
#pragma once

#include <optional>

#include "base/audio_block.h"
#include "mastering/true_peak.h"

namespace mixdown::mastering {

class TruePeakMeter {
public:
    explicit TruePeakMeter(int channels = 2) : detector_(channels) {}

    /// Takes a block of any length, and leaves it as it is. Mono is one plane, or the same samples on two.
    void add(const AudioBlock& block) noexcept { highest_ = detector_.highest(block, highest_); }

    /// In dBTP, over all channels, as if silence came before and after. Nothing for silence.
    [[nodiscard]] std::optional<Decibels> peak() const;
    /// Where it is first reached, to within a cell, counted from the first frame that was added.
    [[nodiscard]] Frame peak_at() const { return detector_.last_peak(highest_).at; }

private:
    TruePeakDetector detector_;
    TruePeak highest_;
};

}  // namespace mixdown::mastering
