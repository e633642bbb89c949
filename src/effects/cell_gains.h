// A gain that is worked out once a cell and runs in a straight line through the next.
#pragma once

#include <algorithm>

#include "base/audio_block.h"
#include "kernels/dynamics.h"

namespace mixdown::effects {

class CellGains {
public:
    /// For pieces of up to `most_frames`.
    CellGains(Frames most_frames, float gain) : knots_(kOpenKnots + most_frames / kernels::kPeakCellFrames + 1) {
        reset(gain);
    }

    void reset(float gain) noexcept { knots_[0] = knots_[1] = gain; }

    /// Where a gain is to be written for each cell that the next piece completes.
    [[nodiscard]] float* next() noexcept { return knots_.data() + kOpenKnots; }

    /// The lowest gain at the edges of the cells that the next piece touches.
    [[nodiscard]] float lowest(Frames into_cell, Frames frames) const noexcept {
        return std::ranges::min(knots_.span().first(kOpenKnots + (into_cell + frames - 1) / kernels::kPeakCellFrames));
    }

    /// `to` becomes `from` times the gain of the next piece. They may be the same block.
    void scale(StereoBlock from, Frames into_cell, StereoBlock to) const noexcept {
        kernels::scale_cells(from, knots_.data(), into_cell, to);
    }

    /// The same on every channel, and then it moves on to the piece after.
    void apply(const AudioBlock& from, Frames into_cell, const AudioBlock& to) noexcept {
        for (int pair = 0; pair < to.pairs(); ++pair) scale(from.pair(pair), into_cell, to.pair(pair));
        const Frames completed = (into_cell + to.frames) / kernels::kPeakCellFrames;
        knots_[0] = knots_[completed];
        knots_[1] = knots_[completed + 1];
    }
    void apply(StereoBlock from, Frames into_cell, StereoBlock to) noexcept {
        apply(AudioBlock::of(from), into_cell, AudioBlock::of(to));
    }

private:
    static constexpr Frames kOpenKnots = 2;  ///< The gains at the edges of the open cell come first.

    Buffer<float> knots_;
};

}  // namespace mixdown::effects
