#pragma once

#include <array>
#include <atomic>
#include <span>

#include "base/audio_block.h"
#include "dsp/ramp.h"

namespace mixdown::live {

/// The way from the finished mix to the listener: a meter, the fold-down, the volume and a last fade. No file hears
/// any of it.
class Monitor {
public:
    explicit Monitor(double volume) : volume_(static_cast<float>(volume)) {}

    /// For the callback, as is pass().
    void fade_out(FrameRange frames) noexcept {
        fade_ = dsp::Ramp::over(frames, fade_.at(frames.begin), 0, dsp::Shape::smooth);
    }
    /// Interleaves `block`, which starts on frame `first` and which it spoils, into `samples`. Their layout,
    /// `channels`, is no wider than the block's.
    void pass(AudioBlock block, Frame first, std::span<float> samples, int channels) noexcept;

    /// The mix's highest sample on each side since the last call, for any thread. C and the LFE are on both.
    std::array<float, 2> take_peaks() { return {peaks_[0].exchange(0), peaks_[1].exchange(0)}; }

private:
    void meter(const AudioBlock& block) noexcept;

    float volume_;
    dsp::Ramp fade_ = dsp::Ramp::steady(1);
    std::array<std::atomic<float>, 2> peaks_{};
};

}  // namespace mixdown::live
