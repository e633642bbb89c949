// Lays a symmetric filter out as the rows that the convolution kernels read.
#pragma once

#include "base/buffer.h"
#include "base/function_ref.h"
#include "kernels/periodic.h"

namespace mixdown::dsp {

class FilterTable {
public:
    FilterTable() = default;
    /// `response` takes a distance from the centre, in frames. The taps are rounded up to a multiple of 16.
    FilterTable(double width, int phases, FunctionRef<double(double)> response);

    [[nodiscard]] const kernels::Polyphase& kernel() const { return kernel_; }

    static int taps_for(double width) { return 16 * static_cast<int>(math::ceil(width / 16)); }

private:
    Buffer<float> rows_;
    kernels::Polyphase kernel_;
};

/// The same filter for `up` output frames to every `down` input frames, with a weight for each exact phase.
class PeriodicTable {
public:
    PeriodicTable(double width, std::int64_t up, std::int64_t down, FunctionRef<double(double)> response);

    [[nodiscard]] const kernels::Periodic& kernel() const { return kernel_; }
    /// Any outputs, also before frame 0. The inputs begin at input_for(output).begin.
    void convert(kernels::ResamplerPlanes planes, FrameRange output) const noexcept;
    [[nodiscard]] FrameRange input_for(FrameRange output) const;

private:
    Buffer<float> weights_;
    kernels::Periodic kernel_;
};

}  // namespace mixdown::dsp
