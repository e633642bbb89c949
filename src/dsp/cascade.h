// A cascade of fixed second-order sections, on both channels. kernels/sections.h has the method.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "dsp/svf.h"

namespace mixdown::dsp {

/// It works in cells of kernels::kSectionFrames on the timeline's own grid, so how a signal is cut into blocks changes
/// no bit.
class Cascade {
public:
    using States = std::array<kernels::SectionState, 2>;  ///< Left and right.

    /// There is at least one filter.
    explicit Cascade(std::span<const Svf> filters);

    /// `to` may be `from`. `first` follows on from the last call, unless nothing rings.
    void process(StereoBlock from, StereoBlock to, Frame first) noexcept;

    [[nodiscard]] bool rings() const noexcept;
    void clear() noexcept;

    // For an owner that at times runs its one filter itself, frame by frame.

    /// Takes over from `states`, which are those at the start of a cell.
    void take_over(const Svf& filter, const States& states) noexcept;
    /// The states of `filter`, which it has been running, before frame `now`.
    [[nodiscard]] States hand_back(const Svf& filter, Frame now) const noexcept;

private:
    std::vector<kernels::Section> sections_;
};

}  // namespace mixdown::dsp
