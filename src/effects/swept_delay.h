// A delay whose length swings on a cosine, read by Hermite interpolation. The chorus and the flanger share it.
#pragma once

#include "dsp/history.h"
#include "effects/effect.h"
#include "kernels/delays.h"

namespace mixdown::effects {

struct DelaySweep {
    Seconds middle;
    Seconds swing;  ///< Either way. The delay never falls below 0.5 ms.
    Hertz speed;
    double right_phase = 0;  ///< How far the right side's sweep is ahead of the left's, in turns.
    double feedback = 0;
    double mix = 0;

    /// The furthest back that the interpolation reads.
    [[nodiscard]] Frames reach(SampleRate rate) const { return rate.frames({middle.value + swing.value}) + 3; }
    [[nodiscard]] Traits traits(SampleRate rate) const;
};

class SweptDelay final : public Effect {
public:
    SweptDelay(const DelaySweep& sweep, SampleRate rate);

    void process(StereoBlock piece, Frame first) noexcept override;
    void clear() noexcept override;

private:
    kernels::CombGains gains_;
    kernels::Lfo lfo_;
    double right_phase_;
    Frames shortest_;
    dsp::History<float> left_;
    dsp::History<float> right_;
    Buffer<float> delays_{kPieceFrames};
    Buffer<float> scratch_{kPieceFrames};
};

}  // namespace mixdown::effects
