// A look-ahead brickwall limiter, with its channels linked: one smooth gain holds the true peak under a ceiling.
#pragma once

#include "effects/cell_gains.h"
#include "kernels/shapers.h"
#include "mastering/limiter_envelope.h"
#include "mastering/true_peak.h"

namespace mixdown::mastering {

class Limiter {
public:
    Limiter(const LimiterSettings& settings, SampleRate rate, int channels);

    [[nodiscard]] Frames latency() const noexcept { return latency_; }

    /// Trims, delays and limits a block of any length, in place. Returns the lowest gain of the cells that it touches.
    /// Unless `gains` is null, it gets the gain of each frame.
    float process(const AudioBlock& block, kernels::GainTrim trim, float* gains) noexcept;

private:
    static constexpr Frames kPiece = TruePeakDetector::kPiece;

    LimiterEnvelope envelope_;
    Frames latency_;
    TruePeakDetector detector_;
    effects::CellGains gains_{kPiece, 1};
    Buffer<float> ones_{kPiece};
};

}  // namespace mixdown::mastering
