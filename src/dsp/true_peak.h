// The peaks of the waveform that a converter would rebuild from the samples, cell by cell.
#pragma once

#include <span>

#include "base/buffer.h"
#include "dsp/history.h"
#include "kernels/true_peaks.h"

namespace mixdown::dsp {

class TruePeakDetector {
public:
    /// The most frames that one call takes.
    static constexpr Frames kPiece = 1024;

    /// Keeps at least `reach` frames of the signal behind head().
    explicit TruePeakDetector(Frames reach = 0);

    /// Where the next `frames` are to be written. They must be finite.
    [[nodiscard]] StereoBlock head(Frames frames) noexcept { return {left_.head(), right_.head(), frames}; }

    /// For each cell that the `frames` at head() complete, the peak of the cell before it on either side, or `floor`
    /// if that is more. A higher floor saves time.
    std::span<const float> peaks(Frames frames, float floor) noexcept;

    void advance(Frames frames) noexcept;

    /// Takes a whole block, and gives the highest of the peaks() that it completes, or `floor` if that is more.
    [[nodiscard]] float highest(StereoBlock block, float floor) noexcept;

    /// The peak of all that peaks() has yet to report if silence follows, or `floor` if that is more.
    [[nodiscard]] float last_peak(float floor) const noexcept;

    /// How many frames of its cell lie behind head().
    [[nodiscard]] Frames into_cell() const noexcept { return into_cell_; }

private:
    const kernels::PeakFilters* filters_;
    History<float> left_;
    History<float> right_;
    Buffer<float> peaks_{kPiece / kernels::kPeakCellFrames};
    Frames into_cell_ = 0;
};

}  // namespace mixdown::dsp
