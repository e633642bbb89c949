#include "effects/swept_delay.h"

#include "dsp/comb.h"

namespace mixdown::effects {

Traits DelaySweep::traits(SampleRate rate) const {
    if (mix == 0) return {};
    return {.tail = tail(depth, feedback, rate), .widens = right_phase != 0 && swing(depth) > 0};
}

SweptDelay::SweptDelay(const DelaySweep& sweep, const Placement& placement)
    : sweep_(sweep),
      rate_(placement.rate),
      depth_(placement.control("depth", sweep.depth)),
      feedback_(placement.control("feedback", sweep.feedback)),
      mix_(placement, sweep.mix),
      deepest_(depth_.can_move() ? 1 : sweep.depth),
      shortest_(rate_.frames({sweep.middle(deepest_) - sweep.swing(deepest_)}) - 1),
      left_(sweep.reach(deepest_, rate_) + 1, kPieceFrames),
      right_(sweep.reach(deepest_, rate_) + 1, kPieceFrames) {}

void SweptDelay::process(const Piece& piece) noexcept {
    const StereoBlock sides = piece.sound.pair(0);
    MIXDOWN_EXPECTS(sides.frames <= kPieceFrames);
    const dsp::Ramp feedback = feedback_.over(piece);
    const float* feedbacks = moves(feedback) ? feedbacks_.values(feedback, piece.frames()) : nullptr;
    mix_.apply(piece, piece.sound, [&](double mix) {
        const auto run = [&](dsp::History<float>& line, float* samples, double phase) {
            fill_delays(depth_.over(piece), phase, piece.frames());
            kernels::run_swept_comb(dsp::comb_gains(feedback.to, mix), {line.head(), delays_.data(), shortest_},
                                    samples, scratch_.data(), sides.frames, feedbacks);
            line.advance(sides.frames);
        };
        run(left_, sides.left, 0);
        run(right_, sides.right, sweep_.right_phase);
    });
}

void SweptDelay::fill_delays(const dsp::Ramp& depth, double phase, FrameRange frames) noexcept {
    const double widest = moves(depth) ? 1 : depth.to;
    kernels::fill_lfo({.turns_per_frame = sweep_.speed.value / rate_.hz,
                       .phase = phase,
                       .middle = static_cast<float>(sweep_.middle(widest) * rate_.hz),
                       .swing = static_cast<float>(sweep_.swing(widest) * rate_.hz)},
                      frames, delays_.data());
    if (!moves(depth)) return;
    const auto base = static_cast<float>(sweep_.base.value * rate_.hz);
    const float* depths = depths_.values(depth, frames);
    for (Frame i = 0; i < frames.size(); ++i) delays_[i] = base + depths[i] * (delays_[i] - base);
}

void SweptDelay::clear() noexcept {
    left_.clear();
    right_.clear();
}

Traits SweptDelay::ringing_at(ParameterPeaks peaks) const noexcept {
    return mix_.ringing(sweep_.tail(depth_.peak(peaks), feedback_.peak(peaks), rate_), peaks);
}

}  // namespace mixdown::effects
