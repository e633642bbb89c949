// A file's speech, as a time map plays it.
#pragma once

#include "audio/analysis/speech_map.h"
#include "audio/prepare/spliced_stream.h"

namespace mixdown::audio {

inline constexpr Seconds kPhrasePause{0.25};

/// Speech with no pause that long in it.
struct Phrase {
    FrameRange frames;  ///< Spliced.
    double energy = 0;  ///< K-weighted.

    [[nodiscard]] double power() const { return energy / static_cast<double>(frames.size()); }
};

/// A short sound that lies 15 dB under speech of that power.
bool is_breath(const Phrase& phrase, double speech_power, SampleRate rate);

/// `speech` is the map's, or a part of it.
std::vector<Phrase> phrases_in(const SpeechMap& map, const Spans& speech, const TimeMap& time, ClockDrift drift = {});

/// What has to go, of the `kept` frames of a file, for no pause within its `speech` to last over `longest`: the middle
/// of each longer one. A pause that has a cut in it counts as it plays.
Spans excess_of_pauses(const Spans& speech, const Spans& kept, Seconds longest, SampleRate rate);

}  // namespace mixdown::audio
