// Gives back the power that a phase vocoder's windows lose where they overlap out of phase, as they do in noise and
// in speech.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "base/audio_block.h"

namespace mixdown::audio {

/// It compares the power of each analysed window with that of the output under the same window. The gain follows the
/// ratio of their running means, which is 1 for steady tones and for attacks, so those stay as they are.
class LevelKeeper {
public:
    LevelKeeper(std::span<const float> window, Frames hop, SampleRate rate);

    /// For each hop, the power spectrum of the window that goes in...
    void expect(std::span<const float> powers);
    /// ...and the frames that this completes, which are changed in place.
    void restore(const AudioBlock& output);

private:
    std::vector<float> weights_;
    Frames hop_;
    double memory_;
    std::vector<float> output_powers_;  ///< Of each of the last frames.
    std::deque<double> expected_;       ///< Of the windows that the output has not yet covered.
    double wanted_ = 0;
    double found_ = 0;
    float gain_ = 1;
};

}  // namespace mixdown::audio
