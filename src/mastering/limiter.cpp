#include "mastering/limiter.h"

#include <algorithm>

namespace mixdown::mastering {

// Beyond the attack, a cell waits for its own end, for the next cell, which its peak depends on, and for the gain to
// have arrived a cell early.
Limiter::Limiter(const LimiterSettings& settings, SampleRate rate, int channels)
    : envelope_(settings, rate),
      latency_((envelope_.attack_cells() + 3) * kernels::kPeakCellFrames),
      detector_(channels, latency_) {
    std::ranges::fill(ones_.span(), 1.0F);
}

float Limiter::process(const AudioBlock& block, kernels::GainTrim trim, float* gains) noexcept {
    float lowest = 1;
    for_each_piece({0, block.frames}, kPiece, [&](FrameRange frames) {
        const AudioBlock piece = block.part(frames.begin, frames.size());
        const Frames into_cell = detector_.into_cell();
        detector_.take(piece, trim);
        envelope_.draw(detector_.peaks(piece.frames, envelope_.threshold()), gains_.next());
        lowest = std::min(lowest, gains_.lowest(into_cell, piece.frames));
        if (gains != nullptr) {
            float* to = gains + frames.begin;
            gains_.scale({ones_.data(), ones_.data(), piece.frames}, into_cell, {to, to, piece.frames});
        }
        gains_.apply(detector_.head().part(-latency_, piece.frames), into_cell, piece);
        detector_.advance(piece.frames);
    });
    return lowest;
}

}  // namespace mixdown::mastering
