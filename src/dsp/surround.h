// Where the speakers of 5.1 and 7.1 stand (ITU-R BS.775), how a sound is panned among them, and how they fold down.
// A layout is known by its number of channels, which are in a WAV file's order.
#pragma once

#include <array>

#include "base/audio_block.h"
#include "dsp/space.h"

namespace mixdown::dsp {

inline constexpr int kChannels51 = 6;
inline constexpr int kChannels71 = 8;
inline constexpr int kLfeChannel = 3;
/// The pair that holds C and the LFE. In every other pair one channel is on the left and one on the right.
inline constexpr int kCentrePair = 1;

using SpeakerGains = std::array<double, kMostChannels>;

/// Pairwise constant-power panning between the two speakers nearest to `degrees`, which count clockwise from the front.
/// With 2 channels it is that of 5.1, folded down.
SpeakerGains pan_round(int channels, double degrees);

/// What a channel of any layout gives to left and right.
SideGains fold_down_gains(int channel);

}  // namespace mixdown::dsp
