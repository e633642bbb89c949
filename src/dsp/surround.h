// Panning round the listener.
#pragma once

#include "base/audio_block.h"
#include "dsp/space.h"

namespace mixdown::dsp {

/// Pairwise constant-power panning between the two speakers nearest to `degrees`, which count clockwise from the front.
/// In stereo it is that of 5.1, folded down.
SpeakerGains pan_round(Layout layout, double degrees);

/// Folds `block` down to the narrower layout `to`, in place.
AudioBlock fold_down(AudioBlock block, Layout to) noexcept;

}  // namespace mixdown::dsp
