// The gain that takes noise out of each bin. It may read and write up to kOverrun values too many.
#pragma once

#include "kernels/fft.h"

namespace mixdown::kernels {

struct NoiseSuppression {
    const float* noise = nullptr;  ///< Each bin's mean power when there is only noise.
    float* last_ratios = nullptr;  ///< The power that was left in each bin of the last window, over the noise's.
    float memory = 0;              ///< The weight of last_ratios in the estimate of this window's.
    float least_gain = 0;
    float absent_gain = 1;  ///< A further gain for a bin that has only noise.
};

/// Ephraim and Malah's log-spectral amplitude estimator (1985), with their decision-directed signal-to-noise ratio.
/// That ratio lags by a window, which blurs the start and end of each sound, so it is estimated again from the first
/// result (Plapous, Marro and Scalart, 2006). As in Cohen's OM-LSA (2002), it is lowered further as far as
/// speech is likely to be absent.
void suppress_noise(const NoiseSuppression& suppression, Bins bins, Frames count);

}  // namespace mixdown::kernels
