// How a prepared sound is made from a dry one: its segments are spliced, pass through a list of stages, and are
// levelled.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "audio/analysis/analysis.h"
#include "audio/clips/clip_pairs.h"
#include "audio/prepare/bleed.h"
#include "audio/prepare/clip_loudness.h"
#include "audio/prepare/guided_wsola.h"
#include "audio/prepare/leveler.h"
#include "audio/prepare/room_tones.h"
#include "audio/prepare/stretch.h"
#include "audio/prepare/time_map.h"
#include "dsp/noise_floor.h"
#include "dsp/ramp.h"
#include "dsp/sound_stream.h"
#include "effects/settings.h"

namespace mixdown::audio {

struct Recipe;

/// The sound that another is aligned to, and whose stretch that one copies.
struct StretchGuide {
    ClipPairs dry;
    std::shared_ptr<const Recipe> recipe;
    GuideEntry entry;

    bool operator==(const StretchGuide&) const = default;
};

namespace stage {

/// It comes before any change of tempo.
struct Fade {
    dsp::Ramp gain;
    bool in_file =
        false;  ///< The ramp counts in file frames, so that a loop has it on every pass. Else in spliced ones.
    bool operator==(const Fade&) const = default;
};

struct Effects {
    effects::EffectList list;
    bool operator==(const Effects&) const = default;
};

/// It learns the noise from the whole file, as the effects before it leave that.
struct Denoise {
    Decibels reduction;

    bool operator==(const Denoise&) const = default;
};

struct Leveler {
    Decibels range;

    bool operator==(const Leveler&) const = default;
};

/// Brings the sound to the time map's tempo.
struct Tempo {
    StretchMethod method = StretchMethod::music;
    double transpose = 1;
    std::optional<StretchGuide> guide;
    bool operator==(const Tempo&) const = default;
};

/// Crossfades the end of the played frames that will be looped into what precedes their start.
struct LoopSeam {
    FrameRange played;
    bool operator==(const LoopSeam&) const = default;
};

}  // namespace stage

using RecipeStage =
    std::variant<stage::Fade, stage::Effects, stage::Denoise, stage::Leveler, stage::Tempo, stage::LoopSeam>;

struct Recipe {
    TimeMap time;
    ClockDrift drift;
    std::shared_ptr<const Analysis> analysis;  ///< Of the dry sound.
    std::vector<Neighbour> neighbours;         ///< Their bleed is not levelled, nor measured as speech.
    Frames tail = 0;                           ///< How long the effects are left to ring after the last segment.
    std::optional<FrameRange> loop;            ///< In the file, if the segments unroll one.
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
    /// Whether any frame can be made without those before it, so that none needs to be stored.
    [[nodiscard]] bool seeks(const ClipPairs& dry) const;

    /// Whether it ends in a stretch that can be a StretchGuide.
    [[nodiscard]] bool can_guide() const;

    bool operator==(const Recipe&) const = default;
};

/// How long a loop's seam is crossfaded for.
Frames seam_frames(SampleRate rate, FrameRange loop);

/// Carries a recipe out, as often as need be. What a stage has to learn first, it learns once. One thread at a time may
/// call it, and its streams may then go to any.
class RecipeRunner {
public:
    /// Both must outlive it, and its streams.
    RecipeRunner(const ClipPairs& dry, const Recipe& recipe) : dry_(dry), recipe_(recipe) {}

    /// With no gain for the loudness yet. Only a recipe that seeks() can start after frame 0.
    std::unique_ptr<dsp::SoundStream> open(Frame first = 0) { return open_stages(recipe_.stages.size(), first); }
    /// Other parts of the file, through the recipe's effects. `reel` must outlive the stream.
    std::unique_ptr<dsp::SoundStream> open_reel(const TimeMap& reel) { return open_reel(reel, recipe_.stages.size()); }
    /// In the file.
    const Spans& own_speech();
    /// That of its first leveler, or null.
    std::shared_ptr<const GainRide> first_ride();

private:
    struct LearnedNoise {
        RoomTones tones;
        std::vector<dsp::NoiseSpectra> spectra;  ///< By tone.
    };

    [[nodiscard]] SampleRate rate() const { return dry_.front()->format().rate; }
    std::unique_ptr<dsp::SoundStream> open_stages(std::size_t count, Frame first);
    std::unique_ptr<dsp::SoundStream> open_reel(const TimeMap& reel, std::size_t stages);
    /// Passes `input` on if the stage is no Effects or Denoise.
    std::unique_ptr<dsp::SoundStream> through_effects(std::size_t index, std::unique_ptr<dsp::SoundStream> input,
                                                      const TimeMap& time);
    std::unique_ptr<dsp::SoundStream> at_tempo(const stage::Tempo& tempo, std::unique_ptr<dsp::SoundStream> input);
    std::shared_ptr<const LearnedNoise> noise_before(std::size_t index);
    std::shared_ptr<const GainRide> ride_of(std::size_t index);

    const ClipPairs& dry_;
    const Recipe& recipe_;
    std::unique_ptr<RecipeRunner> guide_;
    std::optional<Spans> own_speech_;
    // By the stage's index.
    std::map<std::size_t, std::shared_ptr<const LearnedNoise>> noises_;
    std::map<std::size_t, std::shared_ptr<const GainRide>> rides_;
};

}  // namespace mixdown::audio
