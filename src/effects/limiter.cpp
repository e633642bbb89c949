#include "effects/limiter.h"

#include "dsp/grid.h"

namespace mixdown::effects {

// Beyond the attack, a cell waits for its own end, for the next cell, which its peak depends on, and for the gain to
// have arrived a cell early.
Limiter::Limiter(const LimiterSettings& settings, SampleRate rate)
    : envelope_(settings, rate),
      latency_((envelope_.attack_cells() + 3) * kernels::kPeakCellFrames),
      detector_(latency_) {}

void Limiter::process(StereoBlock block, kernels::GainTrim trim) noexcept {
    dsp::for_each_piece(block, 0, kPiece, [&](StereoBlock piece, Frame /*first*/) {
        kernels::trim_block(trim, piece, detector_.head(piece.frames));
        envelope_.draw(detector_.peaks(piece.frames, envelope_.threshold()), gains_.next());
        gains_.apply(detector_.head(0).part(-latency_, piece.frames), detector_.into_cell(), piece);
        detector_.advance(piece.frames);
    });
}

}  // namespace mixdown::effects
