// A bus's low-pass or high-pass: second-order Butterworth, with a cutoff that follows a ramp.
#pragma once

#include <cstdint>
#include <optional>

#include "base/buffer.h"
#include "dsp/cascade.h"
#include "dsp/ramp.h"

namespace mixdown::dsp {

enum class FilterKind : std::uint8_t { lowpass, highpass };

/// The cutoff that stands for "off". The high-pass's lies a hair under 10 Hz, so that 10 Hz itself still filters.
constexpr Hertz open_cutoff(FilterKind kind, SampleRate rate) {
    return {kind == FilterKind::lowpass ? 0.49 * rate.hz : 10 - 1e-9};
}

class SweptFilter {
public:
    SweptFilter(FilterKind kind, SampleRate rate);

    /// Works in place on the frames from `first`. `cutoff`, in Hz, either is steady or moves throughout the block.
    /// While it is steady at open_cutoff() the filter is off and leaves the bits alone. A ramp that leaves or lands
    /// there fades the filter in or out over 5 ms, because even an open filter shifts the phase.
    void process(StereoBlock block, Frame first, const Ramp& cutoff) noexcept;

    /// Has the effect of process() on zeros and returns true, unless the filter still rings: then it does nothing.
    [[nodiscard]] bool skip_silence(FrameRange frames, const Ramp& cutoff) noexcept;

private:
    /// A warp of offset + slope * (frame - origin).
    struct WarpLine {
        Frame origin;
        double offset;
        double slope;
    };

    [[nodiscard]] Svf tuned(double warp) const noexcept;
    [[nodiscard]] bool is_open(double hz) const noexcept;
    /// Turns the filter on or off as `cutoff` asks, and returns whether it is on. `left` and `right` are its next
    /// input.
    bool switch_at(Frame frame, const Ramp& cutoff, float left, float right) noexcept;
    /// The frame from which the filter fades out, or kNever.
    [[nodiscard]] Frame fade_out_start(Frame frame, const Ramp& cutoff) const noexcept;
    void move_blend(Frame frame, Frame fade_out, const Ramp& cutoff) noexcept;
    [[nodiscard]] bool rings() const noexcept;
    void enter_cells(Hertz cutoff) noexcept;
    void leave_cells(Frame now) noexcept;
    void sweep(StereoBlock block, Frame first, const Ramp& cutoff) noexcept;
    void hold(StereoBlock block, Frame first, const Ramp& cutoff) noexcept;
    void step_through(StereoBlock piece, Frame first, const Ramp& cutoff, WarpLine line) noexcept;

    FilterKind kind_;
    SampleRate rate_;
    Frames blend_frames_;
    Cascade cascade_;
    std::optional<Hertz> cell_cutoff_;  ///< What the cascade is tuned to, while it is the one that runs the filter.
    Cascade::States states_{};          ///< While it is not.
    bool on_ = false;
    double wet_ = 1;
    StereoBuffer dry_{kernels::kSectionFrames};
};

}  // namespace mixdown::dsp
