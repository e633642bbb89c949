// Holds the true peak under a ceiling by one smooth gain on both sides.
#pragma once

#include <array>

#include "dsp/true_peak.h"
#include "effects/limiter_envelope.h"
#include "kernels/shapers.h"

namespace mixdown::effects {

class Limiter {
public:
    Limiter(const LimiterSettings& settings, SampleRate rate);

    [[nodiscard]] Frames latency() const noexcept { return latency_; }

    /// Trims, delays and limits a block of any length, in place.
    void process(StereoBlock block, kernels::Trim trim) noexcept;

private:
    static constexpr Frames kPiece = dsp::TruePeakDetector::kPiece;

    void limit(StereoBlock piece) noexcept;

    LimiterEnvelope envelope_;
    Frames latency_;
    dsp::TruePeakDetector detector_;
    /// The gains at the edges of cells. Between pieces, the first two are those of the open cell.
    std::array<float, kPiece / kernels::kPeakCellFrames + 2> knots_{1, 1};
    Buffer<float> gains_{kPiece + kernels::kPeakCellFrames};
};

}  // namespace mixdown::effects
