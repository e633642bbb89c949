#include "effects/curves.h"

#include "kernels/dynamics.h"
#include "kernels/mix.h"

namespace mixdown::effects {

const float* PieceCurve::values(const dsp::Ramp& ramp, FrameRange frames) noexcept {
    MIXDOWN_EXPECTS(frames.size() <= kPieceFrames);
    if (moves(ramp)) {
        ramp.fill(frames, values_.data());
    } else {
        kernels::fill(values_.span().first(frames.size()), static_cast<float>(ramp.to));
    }
    return values_.data();
}

const float* PieceCurve::gains(const dsp::Ramp& decibels, FrameRange frames) noexcept {
    values(decibels, frames);
    kernels::scale(values_.span().first(frames.size()), static_cast<float>(-1 / Decibels::from_gain(2).value));
    kernels::reductions_to_gains(values_.data(), 1, frames.size());
    return values_.data();
}

}  // namespace mixdown::effects
