// The low-pass filters behind all resampling: minimax designs, from tools/design_filters.py.
#pragma once

#include <span>

namespace mixdown::dsp {

/// An impulse response in continuous time, as a cosine series over its width.
struct Prototype {
    double width = 0;  ///< In frames.
    std::span<const double> terms;

    /// `time` frames from the centre; 0 beyond the edge.
    [[nodiscard]] double operator()(double time) const;
};

/// In frames of the lower rate. It passes 0.45 cycles a frame and stops 0.55.
extern const Prototype kConversion;
/// These two are in frames of an oversampled copy, and undo the droop of the quintic interpolator that reads it.
extern const Prototype kPitchDown;
extern const Prototype kPitchUp;

}  // namespace mixdown::dsp
