// A gain that is worked out once a cell and runs in a straight line through the next.
#pragma once

#include "base/buffer.h"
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

    /// `to` becomes `from` times the gain. They may be the same block.
    void apply(StereoBlock from, Frames into_cell, StereoBlock to) noexcept {
        kernels::scale_cells(from, knots_.data(), into_cell, to);
        const Frames completed = (into_cell + to.frames) / kernels::kPeakCellFrames;
        knots_[0] = knots_[completed];
        knots_[1] = knots_[completed + 1];
    }

private:
    static constexpr Frames kOpenKnots = 2;  ///< The gains at the edges of the open cell come first.

    Buffer<float> knots_;
};

}  // namespace mixdown::effects
