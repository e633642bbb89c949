// Lays a symmetric filter out as the rows that the convolution kernels read.
#pragma once

#include "base/buffer.h"
#include "base/function_ref.h"
#include "kernels/periodic.h"

namespace mixdown::dsp {

/// The impulse response of an ideal low-pass at `cutoff` times the Nyquist frequency, `time` frames from its centre.
double low_pass(double cutoff, double time);

/// The Kaiser window at `x`, from its centre (0) to its edge (1); 0 beyond. `beta` is at most 13.
double kaiser(double beta, double x);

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

private:
    Buffer<float> weights_;
    kernels::Periodic kernel_;
};

}  // namespace mixdown::dsp
