#pragma once

#include "audio/analysis/spans.h"
#include "base/audio_block.h"
#include "mastering/loudness_meter.h"

namespace mixdown::audio {

struct LoudnessTarget {
    double lufs = 0;
    bool panned_round = false;  ///< Then a mono clip has the power of one channel. Otherwise it plays on both sides.
    bool mono_mix = false;      ///< It is heard as the mean of its sides, on one channel.

    bool of_speech = false;  ///< Its pauses do not count.

    bool operator==(const LoudnessTarget&) const = default;
};

/// Finds the gain that gives a clip a loudness, by ITU-R BS.1770.
class ClipLoudness {
public:
    /// A clip whose `part`, which leaves out any tail, is under 400 ms has only that measured, and with no gates.
    ClipLoudness(SampleRate rate, int channels, Frames part, LoudnessTarget target)
        : target_(target),
          meter_(rate, target.mono_mix ? Layout::mono() : Layout::of(channels).mixed()),
          loss_{target.panned_round && channels == 1 ? 10 * math::log10(2) : 0},
          gated_(part >= rate.milliseconds(400)),
          left_(gated_ || part == 0 ? kNever : part) {}

    /// Of the frames that are added, only those count.
    ClipLoudness(SampleRate rate, int channels, Spans counted, LoudnessTarget target)
        : ClipLoudness(rate, channels, total_frames(counted), target) {
        counted_ = std::move(counted);
    }

    void add(const AudioBlock& block);

    /// After the last add(). It is 0 dB for silence.
    Decibels gain();

private:
    void measure(const AudioBlock& block);

    LoudnessTarget target_;
    Spans counted_{{0, kNever}};
    Frame position_ = 0;
    mastering::LoudnessMeter meter_;
    Decibels loss_;  ///< Against what the meter reads.
    Buffer<float> sum_;
    bool gated_;
    Frames left_;  ///< To be measured.
};

}  // namespace mixdown::audio
