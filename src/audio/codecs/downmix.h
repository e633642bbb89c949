// How a file's channels become a clip's one or two.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "audio/codecs/sound.h"

namespace mixdown::audio {

/// By the bits of a WAVE_FORMAT_EXTENSIBLE channel mask. As its definition says, spare bits are ignored, and spare
/// channels have no speaker. None if it names no speaker.
Speakers speakers_in_mask(std::uint32_t mask, int channels);

struct Downmix {
    struct Term {
        int channel = 0;
        float gain = 1;
    };

    /// For each channel of the clip, what is added up to make it, in order. Empty if the channels stay as they are.
    std::vector<std::vector<Term>> sums;

    /// One for each pair of the mix's `layout` that the sound plays on: only the first, unless both are surround.
    /// `pick` names one or two channels, or is empty to go by the sound's speakers.
    static std::vector<Downmix> plan(const Sound& sound, std::span<const int> pick, Layout layout);

    /// The channels that plan() leaves out when it is given no pick, since they have no speaker.
    static std::vector<int> unplaced_channels(const Sound& sound);

    /// Whether every sample of the clip is one of the file's, or silence.
    [[nodiscard]] bool only_picks() const;
};

}  // namespace mixdown::audio
