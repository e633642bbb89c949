// The state-variable filter with trapezoidal integrators (the topology-preserving transform). Weighting its high-pass,
// band-pass and low-pass outputs gives any second-order response.
#pragma once

#include "base/units.h"
#include "kernels/sections.h"

namespace mixdown::dsp {

/// The analogue filter (high s^2 + band s + low) / (s^2 + damping s + 1), by the bilinear transform.
struct Svf {
    double warp = 0;     ///< From prewarp().
    double damping = 0;  ///< 1 / Q.
    double high = 0;
    double band = 0;
    double low = 0;

    /// Takes one sample. The states are those of the band-pass and the low-pass integrator.
    double step(kernels::SectionState& state, double input) const {
        const double high_pass = (input - state[1] - (damping + warp) * state[0]) * (1 / (1 + warp * (warp + damping)));
        const double band_pass = state[0] + warp * high_pass;
        const double low_pass = state[1] + warp * band_pass;
        state = {state[0] + 2 * warp * high_pass, state[1] + 2 * warp * band_pass};
        return high * high_pass + band * band_pass + low * low_pass;
    }

    /// The share of its ringing that is left after each frame: the radius of the slower pole.
    [[nodiscard]] double ringing() const;
};

/// Frequencies above 0.49 x rate are held there.
double prewarp(Hertz frequency, SampleRate rate);

}  // namespace mixdown::dsp
