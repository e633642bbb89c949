// A delay whose length swings on a cosine, read by Hermite interpolation. The chorus and the flanger share it.
#pragma once

#include "dsp/history.h"
#include "effects/curves.h"
#include "kernels/delays.h"

namespace mixdown::effects {

struct DelaySweep {
    Seconds base;            ///< The delay at a depth of 0. It never falls below 0.5 ms.
    Seconds full_swing;      ///< Either way from the middle, at a depth of 1.
    bool one_sided = false;  ///< `base` is the shortest delay, and not the middle.
    double depth = 0;
    Hertz speed;
    double right_phase = 0;  ///< How far the right side's sweep is ahead of the left's, in turns.
    double feedback = 0;
    double mix = 0;

    [[nodiscard]] double swing(double at_depth) const { return full_swing.value * at_depth; }
    [[nodiscard]] double middle(double at_depth) const { return base.value + (one_sided ? swing(at_depth) : 0); }

    /// The furthest back that the interpolation reads.
    [[nodiscard]] Frames reach(double at_depth, SampleRate rate) const {
        return rate.frames({middle(at_depth) + swing(at_depth)}) + 3;
    }
    [[nodiscard]] Frames tail(double at_depth, double at_feedback, SampleRate rate) const {
        return reach(at_depth, rate) * (1 + math::floor(passes_in_tail(at_feedback)));
    }
    [[nodiscard]] Traits traits(SampleRate rate) const;
};

class SweptDelay final : public Effect {
public:
    SweptDelay(const DelaySweep& sweep, const Placement& placement);

    void process(const Piece& piece) noexcept override;
    void clear() noexcept override;
    [[nodiscard]] Traits ringing_at(ParameterPeaks peaks) const noexcept override;

private:
    void fill_delays(const dsp::Ramp& depth, double phase, FrameRange frames) noexcept;

    DelaySweep sweep_;
    SampleRate rate_;
    Control depth_;
    Control feedback_;
    WetShare mix_;
    double deepest_;
    Frames shortest_;
    dsp::History<float> left_;
    dsp::History<float> right_;
    PieceCurve depths_;
    PieceCurve feedbacks_;
    Buffer<float> delays_{kPieceFrames};
    Buffer<float> scratch_{kPieceFrames};
};

}  // namespace mixdown::effects
