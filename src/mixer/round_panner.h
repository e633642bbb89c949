#pragma once

#include "base/audio_block.h"
#include "dsp/ramp.h"

namespace mixdown::mixer {

/// Adds one channel of a voice to the speakers round the listener. It holds working memory only.
class RoundPanner {
public:
    /// `most` is the length of the longest block.
    RoundPanner(Layout layout, Frames most) : layout_(layout), most_(most), curves_(layout.channels(), most) {}

    /// `samples` and `bus` cover `frames`. `degrees` either is steady or moves throughout them.
    void add(const float* samples, float gain, const dsp::Ramp& degrees, FrameRange frames,
             const AudioBlock& bus) noexcept;

private:
    /// Fills the curves of the pairs that sound, and returns a bit for each of those.
    unsigned trace(const dsp::Ramp& degrees, FrameRange frames) noexcept;

    Layout layout_;
    [[maybe_unused]] Frames most_;
    AudioBuffer curves_;
};

}  // namespace mixdown::mixer
