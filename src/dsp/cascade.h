// Fixed filters in series, on both channels.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "dsp/svf.h"

namespace mixdown::dsp {

/// It works in cells of kernels::kSectionFrames on the timeline's own grid, and keeps the inputs of a cell that a
/// block ends in. So how a signal is cut into blocks changes no bit.
class Cascade {
public:
    /// States too faint to hear are made 0 at every multiple of this.
    static constexpr Frames kFlushSpacing = kernels::kSectionFrames * kernels::kMostSectionCells;

    explicit Cascade(std::span<const Svf> filters);

    /// Works in place. `first` follows on from the last call, unless nothing rings or a cell starts there.
    void process(StereoBlock block, Frame first) noexcept;

    [[nodiscard]] bool rings() const noexcept;
    void clear() noexcept;

    // For an owner that at times runs the first filter itself, frame by frame.

    void retune(const Svf& filter) noexcept;
    /// Brings states() from the start of the open cell up to `now`, given the `filter` that has been running.
    void close_cell(const Svf& filter, Frame now) noexcept;
    [[nodiscard]] std::array<kernels::SectionState, 2>& states() noexcept { return sections_.front().states; }
    void flush() noexcept;

private:
    using Inputs = std::array<float, kernels::kSectionFrames>;

    void process_part_of_cell(StereoBlock part, Frames offset) noexcept;

    std::vector<kernels::Section> sections_;
    std::array<Inputs, 2> open_cell_{};  ///< Zeros where no input has come yet.
};

}  // namespace mixdown::dsp
