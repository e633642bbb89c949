// A bus's low-pass or high-pass: second-order Butterworth, with a cutoff that follows a ramp.
#pragma once

#include <cstdint>

#include "base/buffer.h"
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
    /// While it is steady at open_cutoff() the filter is off and leaves the bits alone.
    void process(StereoBlock block, Frame first, const Ramp& cutoff) noexcept;

    /// Has the effect of process() on zeros and returns true, unless the filter still rings: then it does nothing.
    [[nodiscard]] bool skip_silence(FrameRange frames, const Ramp& cutoff) noexcept;
};

}  // namespace mixdown::dsp
