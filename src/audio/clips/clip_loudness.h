#pragma once

#include "base/audio_block.h"
#include "dsp/loudness_meter.h"

namespace mixdown::audio {

/// Finds the gain that gives a clip a loudness, by ITU-R BS.1770. A mono clip counts on both sides, as it plays.
class ClipLoudness {
public:
    ClipLoudness(SampleRate rate, int channels) : rate_(rate), meter_(rate, std::max(channels, 2)) {}

    void add(const AudioBlock& block);

    /// After the last add(). It is 0 dB for silence.
    Decibels gain_for(double lufs);

private:
    SampleRate rate_;
    dsp::LoudnessMeter meter_;
    Frames frames_ = 0;
};

}  // namespace mixdown::audio
