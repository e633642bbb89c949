// Voice activity detection: where a recording's sound stands out from its own noise floor.
#pragma once

#include <optional>

#include "audio/analysis/band_powers.h"
#include "audio/analysis/spans.h"

namespace mixdown::audio {

struct FloorLevel {
    FrameRange frames;
    float power = 0;  ///< K-weighted.
};

/// Spans are in the file's frames.
struct SpeechMap {
    SampleRate rate;
    /// With no hangover. Where there is a doubt, it counts as speech.
    Spans speech;
    Spans unmuted;
    /// K-weighted, in dBFS. Nothing if the file has no steady floor that lies well under its speech.
    std::optional<Decibels> floor;
    /// Wherever one was seen, in order.
    std::vector<FloorLevel> floors;
    double speech_power = 0;  ///< K-weighted.
    bool dead = false;        ///< It holds nothing but steady noise under -45 LUFS.

    // For each hop.
    std::vector<float> powers;  ///< K-weighted.
    std::vector<float> onsets;  ///< How sharply the bands rise.

    /// The sum of the K-weighted squares.
    [[nodiscard]] double energy(FrameRange frames) const;
    [[nodiscard]] double mean_power(const Spans& spans) const;
};

/// It works on sections of five minutes, each by itself, so the number of threads changes nothing.
SpeechMap map_speech(const ClipPairs& sound, int threads);

}  // namespace mixdown::audio
