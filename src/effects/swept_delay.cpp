#include "effects/swept_delay.h"

#include "dsp/comb.h"

namespace mixdown::effects {

Traits DelaySweep::traits(SampleRate rate) const {
    if (mix == 0) return {};
    return {.tail = reach(rate) * (1 + math::floor(passes_in_tail(feedback))),
            .widens = right_phase != 0 && swing.value > 0};
}

SweptDelay::SweptDelay(const DelaySweep& sweep, SampleRate rate)
    : gains_(dsp::comb_gains(sweep.feedback, sweep.mix)),
      lfo_{.turns_per_frame = sweep.speed.value / rate.hz,
           .middle = static_cast<float>(sweep.middle.value * rate.hz),
           .swing = static_cast<float>(sweep.swing.value * rate.hz)},
      right_phase_(sweep.right_phase),
      shortest_(rate.frames({sweep.middle.value - sweep.swing.value}) - 1),
      left_(sweep.reach(rate) + 1, kPieceFrames),
      right_(sweep.reach(rate) + 1, kPieceFrames) {}

void SweptDelay::process(StereoBlock piece, Frame first) noexcept {
    MIXDOWN_EXPECTS(piece.frames <= kPieceFrames);
    const auto run = [&](dsp::History<float>& line, float* samples, double phase) {
        lfo_.phase = phase;
        kernels::fill_lfo(lfo_, {first, first + piece.frames}, delays_.data());
        kernels::run_swept_comb(gains_, {line.head(), delays_.data(), shortest_}, samples, scratch_.data(),
                                piece.frames);
        line.advance(piece.frames);
    };
    run(left_, piece.left, 0);
    run(right_, piece.right, right_phase_);
}

void SweptDelay::clear() noexcept {
    left_.clear();
    right_.clear();
}

}  // namespace mixdown::effects
