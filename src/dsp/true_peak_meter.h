// The highest true peak of a signal (ITU-R BS.1770-4, annex 2).
#pragma once

#include <optional>

#include "base/buffer.h"
#include "dsp/true_peak.h"

namespace mixdown::dsp {

class TruePeakMeter {
public:
    /// Takes a block of any length, and leaves it as it is. For mono, give the same samples on both sides.
    void add(StereoBlock block) noexcept;

    /// In dBTP, as if silence came before and after. Nothing for silence.
    [[nodiscard]] std::optional<Decibels> peak() const;

private:
    TruePeakDetector detector_;
    float highest_ = 0;
};

}  // namespace mixdown::dsp
