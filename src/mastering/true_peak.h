// The peaks of the waveform that a converter would rebuild from the samples, cell by cell.
#pragma once

#include <span>
#include <vector>

#include "base/audio_block.h"
#include "dsp/history.h"
#include "kernels/shapers.h"
#include "kernels/true_peaks.h"

namespace mixdown::mastering {

struct TruePeak {
    float level = 0;
    Frame at = 0;  ///< The start of its cell, counted from the signal's first frame.
};

class TruePeakDetector {
public:
    /// The most frames that one call takes.
    static constexpr Frames kPiece = 1024;

    /// Keeps at least `reach` frames of the signal behind head(). Mono takes two planes.
    explicit TruePeakDetector(int channels, Frames reach = 0);

    /// An empty block, where the next frames go.
    [[nodiscard]] AudioBlock head() noexcept;
    /// Writes `piece` at head(), trimmed and finite.
    void take(const AudioBlock& piece, kernels::GainTrim trim = {}) noexcept;

    /// For each cell that the `frames` at head() complete, the peak of the cell before it on any channel, or `floor`
    /// if that is more. A higher floor saves time.
    std::span<const float> peaks(Frames frames, float floor) noexcept;

    void advance(Frames frames) noexcept;

    /// Takes a whole block, and gives the highest of the peaks() that it completes, or `floor` if that is more.
    [[nodiscard]] TruePeak highest(const AudioBlock& block, TruePeak floor) noexcept;

    /// The peak of all that peaks() has yet to report if silence follows, or `floor` if that is more.
    [[nodiscard]] TruePeak last_peak(TruePeak floor) const noexcept;

    /// How many frames of its cell lie behind head().
    [[nodiscard]] Frames into_cell() const noexcept { return frame_ % kernels::kPeakCellFrames; }

private:
    /// The highest of `floor` and the `peaks` of the cells from the last whole one on.
    [[nodiscard]] TruePeak highest_of(std::span<const float> peaks, TruePeak floor) const noexcept;

    const kernels::PeakFilters* filters_;
    std::vector<dsp::History<float>> planes_;
    Buffer<float> peaks_{kPiece / kernels::kPeakCellFrames};
    Frame frame_ = 0;  ///< At head().
};

}  // namespace mixdown::mastering
