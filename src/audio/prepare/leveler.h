// Gain riding, as an engineer would do it: one gain for each phrase, and a brief move to it just before the phrase.
//
// The gain holds still within a phrase and in a pause, so syllables keep their dynamics and the room does not pump.
#pragma once

#include "audio/prepare/phrases.h"

namespace mixdown::audio {

struct PhraseGain {
    FrameRange frames;  ///< Spliced.
    Decibels gain;
};

using GainRide = std::vector<PhraseGain>;

/// The gains that give each phrase the level of them all, within `range`. A breath between two gets none of its own.
GainRide ride_phrases(const std::vector<Phrase>& phrases, Decibels range, SampleRate rate);
/// Takes the phrases' energies from `sound`, for when effects have changed what the analysis measured.
void measure_phrases(std::vector<Phrase>& phrases, dsp::SoundStream& sound, SampleRate rate);
/// `input` starts at frame `first`.
std::unique_ptr<dsp::SoundStream> apply_ride(std::unique_ptr<dsp::SoundStream> input,
                                             std::shared_ptr<const GainRide> ride, Frame first, SampleRate rate);

}  // namespace mixdown::audio
