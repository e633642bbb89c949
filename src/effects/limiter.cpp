#include "effects/limiter.h"

#include <algorithm>

#include "dsp/grid.h"
#include "kernels/dynamics.h"

namespace mixdown::effects {

// Beyond the attack, a cell waits for its own end, for the next cell, which its peak depends on, and for the gain to
// have arrived a cell early.
Limiter::Limiter(const LimiterSettings& settings, SampleRate rate)
    : envelope_(settings, rate),
      latency_((envelope_.attack_cells() + 3) * kernels::kPeakCellFrames),
      detector_(latency_) {}

void Limiter::process(StereoBlock block, kernels::Trim trim) noexcept {
    dsp::for_each_piece(block, 0, kPiece, [&](StereoBlock piece, Frame /*first*/) {
        kernels::trim_block(trim, piece, detector_.head(piece.frames));
        limit(piece);
        detector_.advance(piece.frames);
    });
}

void Limiter::limit(StereoBlock piece) noexcept {
    Frames knots = 2;
    for (const float peak : detector_.peaks(piece.frames, envelope_.threshold()))
        knots_[knots++] = envelope_.next(peak);

    const StereoBlock delayed = detector_.head(0).part(-latency_, piece.frames);
    if (std::all_of(knots_.begin(), knots_.begin() + knots, [](float gain) { return gain == 1; })) {
        piece.copy_from(delayed);
        return;
    }
    kernels::join_knots(knots_.data(), gains_.data(), knots - 1);
    kernels::scale_frames(delayed, gains_.data() + detector_.into_cell(), piece);
    knots_[0] = knots_[knots - 2];
    knots_[1] = knots_[knots - 1];
}

}  // namespace mixdown::effects
