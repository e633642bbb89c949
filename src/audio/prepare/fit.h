// The tempo that ends a clip on a given frame.
#pragma once

#include <optional>

#include "base/units.h"

namespace mixdown::audio {

/// As the mixer counts it, with a step that is rounded up to 32 binary places.
Frames frames_at_pitch(Frames frames, double pitch);

/// The time that a voice has.
struct FitSlot {
    Frames frames = 0;        ///< On the timeline. It may be 0 or less.
    bool after_sync = false;  ///< They count from the sync point, and not from the voice's start.
    double pitch = 1;
    double slowest = 1;  ///< These two bound the tempo.
    double fastest = 1.5;
    Frames spare = 0;  ///< A clip that is too long runs on by up to this much before it is sped up.
};

struct FitQuestion {
    FitSlot slot;
    Frames part = 0;  ///< In the clip's frames, as is `lead`.
    Frames lead = 0;  ///< How many play before the sync point.
    SampleRate clip_rate;
    SampleRate mixer_rate;
};

struct FitAnswer {
    double tempo = 1;
    Frames overrun = 0;  ///< On the timeline, at the fastest tempo.

    /// For a tempo within the bounds.
    struct Exact {
        Frames clip_frames = 0;
        Frames view_frames = 0;
        Frames lead = 0;  ///< On the timeline, as is the next.
        Frames frames = 0;
    };
    std::optional<Exact> exact;
};

FitAnswer solve_fit(const FitQuestion& question);

}  // namespace mixdown::audio
