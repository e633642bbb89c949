// Finding where a clip's sound begins and ends.
#pragma once

#include "audio/analysis/analysis.h"
#include "audio/clips/clip_pairs.h"

namespace mixdown::audio {

struct TrimSettings {
    /// Against the loudest 10 ms. Without one, the quiet is the file's steady floor, or else what lies 40 dB under.
    std::optional<Decibels> threshold;
    std::optional<Seconds> pad;
};

/// From the first sound in the `kept` frames to the last, with the pads, which may reach beyond those frames.
FrameRange trimmed_part(const ClipPairs& pairs, const Analysis& analysis, const Spans& kept, const TrimSettings& trim,
                        int threads);
/// The same for `speech`, which is not empty.
FrameRange padded_speech(const Spans& speech, const TrimSettings& trim, SampleRate rate);

/// It reads only as far as the first sound.
bool is_silent(const ClipPairs& pairs, FrameRange part);

}  // namespace mixdown::audio
