// From what a voice asks of its clip to a recipe, and to where the clip's moments then fall.
#pragma once

#include "audio/prepare/fit.h"
#include "audio/prepare/recipe.h"
#include "mixer/clip_view.h"

namespace mixdown::audio {

/// What a voice asks of its clip. Places are frames of the file.
struct Preparation {
    /// A fade-out that comes before the effects, so that their tail rings on. Its lengths are in frames at the file's
    /// rate, as they are played.
    struct FadeOut {
        double frames = 0;
        dsp::Shape shape = dsp::Shape::equal_power;
        std::optional<double> voice_frames;  ///< The voice's `for`. If that ends it early, the mixer fades it instead.
        double pitch = 1;
    };

    struct Declick {
        mixer::Edges bare;  ///< Those that have no other fade.
        Seconds length;
        bool in_samples = false;  ///< As it is for any clip with effects, whose tail must not ring with a click.
    };

    mixer::Cut cut;
    /// All that there is to play of the file, if it has cuts or an edit. The cut picks from that.
    std::optional<TimeMap> splices;
    ClockDrift drift;
    std::shared_ptr<const Analysis> analysis;
    std::vector<Neighbour> neighbours;
    FrameRange untrimmed;  ///< An end of the cut that a trim has moved gets a brief fade.
    std::optional<Frame> sync;
    std::optional<FadeOut> fade_out;
    Declick declick;
    effects::EffectList effects;
    StretchMethod method = StretchMethod::music;
    double tempo = 1;
    std::optional<FitSlot> fit;  ///< It takes the place of `tempo`.
    double transpose = 1;
    std::optional<StretchGuide> guide;
    std::optional<LoudnessTarget> loudness;
};

struct PreparationPlan {
    std::optional<Recipe> recipe;  ///< None if no sample changes.
    mixer::Cut cut;                ///< In the recipe's result, the tail included, or else in the file.
    FitAnswer pace;
    double sync = 0;         ///< The frames at the mixer's rate that play before the sync point, at pitch 1.
    mixer::Edges raw_edges;  ///< Those that are left for the mixer to declick.
    bool faded_out = false;  ///< The recipe has the fade-out.
    bool silent = false;     ///< So it cannot have its loudness.
};

/// It reads the clip only for a `loudness`, and only as far as its first sound.
PreparationPlan plan_preparation(const ClipPairs& dry, Preparation asked, SampleRate mixer_rate);

}  // namespace mixdown::audio
