// Changing a sound's tempo and its pitch, each without the other.
#pragma once

#include <cstdint>
#include <memory>

#include "dsp/sound_stream.h"

namespace mixdown::audio {

enum class StretchMethod : std::uint8_t { speech, music };

/// Input frame 0 lands on output frame 0, and `from` on `to`. Both are above 0, and from / to lies in 0.25..4.
/// `from` should be where the sound proper ends, because that edge is kept sharp. The input's whole
/// length is not needed: the stream goes on at the same tempo for as long as it is read.
struct Stretch {
    StretchMethod method = StretchMethod::music;
    Frames from = 0;
    Frames to = 0;
    double transpose = 1;  ///< 0.5 to 2.

    bool operator==(const Stretch&) const = default;
};

/// There is no delay, and no fade at either end.
std::unique_ptr<dsp::SoundStream> stretch(std::unique_ptr<dsp::SoundStream> input, const Stretch& how, SampleRate rate);

}  // namespace mixdown::audio
