// How a prepared sound is made from a dry one: its segments are spliced, pass through a list of stages, and are
// levelled.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "audio/clips/clip_pairs.h"
#include "audio/prepare/clip_loudness.h"
#include "audio/prepare/stretch.h"
#include "audio/prepare/time_map.h"
#include "dsp/ramp.h"
#include "dsp/sound_stream.h"
#include "effects/settings.h"

namespace mixdown::audio {

namespace stage {

/// The ramp counts in file frames, so a loop has it on every pass. It comes before any change of tempo.
struct Fade {
    dsp::Ramp gain;
    bool operator==(const Fade&) const = default;
};

struct Effects {
    effects::EffectList list;
    bool operator==(const Effects&) const = default;
};

/// Brings the sound to the time map's tempo.
struct Tempo {
    StretchMethod method = StretchMethod::music;
    double transpose = 1;
    bool operator==(const Tempo&) const = default;
};

/// Crossfades the end of the played frames that will be looped into what precedes their start.
struct LoopSeam {
    FrameRange played;
    bool operator==(const LoopSeam&) const = default;
};

}  // namespace stage

using RecipeStage = std::variant<stage::Fade, stage::Effects, stage::Tempo, stage::LoopSeam>;

struct Recipe {
    TimeMap time;
    Frames tail = 0;                 ///< How long the effects are left to ring after the last segment.
    std::optional<FrameRange> loop;  ///< In the file, if the segments unroll one.
    std::vector<RecipeStage> stages;
    std::optional<LoudnessTarget> loudness;  ///< It is no stage, since its gain is known only at the end.

    // The result's.
    [[nodiscard]] Frames frames() const { return time.played_at(time.spliced_frames() + tail); }
    [[nodiscard]] Frame tail_start() const { return time.played_at(time.spliced_frames()); }
    /// Those that its loudness is measured on, which leave out a tail's rest after the first minute.
    [[nodiscard]] Frames measured_frames(SampleRate rate) const {
        return std::min(frames(), tail_start() + rate.frames({60}));
    }
    /// About how much memory its stages take while it is being made.
    [[nodiscard]] std::int64_t state_bytes(const ClipPairs& dry) const;
    /// About how long a frame takes to make, where one with a single effect takes 1.
    [[nodiscard]] double effort() const;
    [[nodiscard]] int channels(const ClipPairs& dry) const;

    bool operator==(const Recipe&) const = default;
};

/// How long a loop's seam is crossfaded for.
Frames seam_frames(SampleRate rate, FrameRange loop);

/// The stream has no gain for the loudness yet. `dry` and `recipe` must outlive it.
std::unique_ptr<dsp::SoundStream> open_recipe(const ClipPairs& dry, const Recipe& recipe);

}  // namespace mixdown::audio
