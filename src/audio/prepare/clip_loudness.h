#pragma once

#include "base/audio_block.h"
#include "mastering/loudness_meter.h"

namespace mixdown::audio {

/// Finds the gain that gives a clip a loudness, by ITU-R BS.1770. A mono clip counts on both sides, as it plays.
class ClipLoudness {
public:
    /// A clip whose `part`, which leaves out any tail, is under 400 ms has only that measured, and with no gates.
    ClipLoudness(SampleRate rate, int channels, Frames part)
        : meter_(rate, Layout::of(channels).mixed()),
          gated_(part >= rate.milliseconds(400)),
          left_(gated_ || part == 0 ? kNever : part) {}

    void add(const AudioBlock& block);

    /// After the last add(). It is 0 dB for silence.
    Decibels gain_for(double lufs);

private:
    mastering::LoudnessMeter meter_;
    bool gated_;
    Frames left_;  ///< To be measured.
};

}  // namespace mixdown::audio
