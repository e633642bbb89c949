#pragma once

#include "base/audio_block.h"
#include "dsp/cascade.h"
#include "dsp/ramp.h"

namespace mixdown::mixer {

/// Takes the mean of a bus's stereo fold-down through a fourth-order Butterworth low-pass at 120 Hz.
class LfeFeed {
public:
    explicit LfeFeed(SampleRate rate);

    [[nodiscard]] bool rings() const noexcept { return filter_.rings(); }

    /// Adds the feed to the LFE channel of `bus`, which starts at frame `first`. `room` is as long, and is overwritten.
    void process(const AudioBlock& bus, Frame first, const dsp::Ramp& gain, StereoBlock room) noexcept;

private:
    dsp::Cascade filter_;
};

}  // namespace mixdown::mixer
