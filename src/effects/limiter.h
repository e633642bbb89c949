// A look-ahead brickwall limiter, stereo-linked: one smooth gain holds the true peak under a ceiling.
#pragma once

#include "dsp/true_peak.h"
#include "effects/cell_gains.h"
#include "effects/limiter_envelope.h"
#include "kernels/shapers.h"

namespace mixdown::effects {

class Limiter {
public:
    Limiter(const LimiterSettings& settings, SampleRate rate);

    [[nodiscard]] Frames latency() const noexcept { return latency_; }

    /// Trims, delays and limits a block of any length, in place.
    void process(StereoBlock block, kernels::GainTrim trim) noexcept;

private:
    static constexpr Frames kPiece = dsp::TruePeakDetector::kPiece;

    LimiterEnvelope envelope_;
    Frames latency_;
    dsp::TruePeakDetector detector_;
    CellGains gains_{kPiece, 1};
};

}  // namespace mixdown::effects
