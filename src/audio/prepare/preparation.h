// Which recipe a voice's fields ask for, and where its cut then lies in the prepared clip.
#pragma once

#include "audio/prepare/recipe.h"

namespace mixdown::audio {

/// What is to be done to the part of a clip that a voice plays.
struct Treatment {
    /// Whether a trim has cut into the sound at that end, which then gets a brief fade.
    bool soften_begin = false;
    bool soften_end = false;
    std::optional<dsp::Ramp> fade_out;  ///< From frame 0; it is moved so that it ends with the part.
    effects::EffectList effects;
    StretchMethod method = StretchMethod::music;
    double tempo = 1;
    std::optional<Frames> length;  ///< What the tempo is to bring sounding_frames() to, exactly.
    double transpose = 1;
    std::optional<double> loudness;

    /// Whether it changes no sample.
    [[nodiscard]] bool empty() const {
        return !soften_begin && !soften_end && !fade_out && effects.empty() && tempo == 1 && transpose == 1 &&
               !loudness;
    }
};

struct Preparation {
    Recipe recipe;
    mixer::Cut cut;  ///< In the prepared clip, the tail included.
};

/// How long a cut that is no loop lasts after `effects`. A tail counts only if it is played first, backward.
Frames sounding_frames(const mixer::Clip& dry, const mixer::Cut& cut, const effects::EffectList& effects);

/// A treatment of the cut alone. In a loop, the recipe plays on until its effects have settled, and one pass from there
/// is what is looped; so a tail wraps round.
Preparation prepare_cut(const mixer::Clip& dry, const mixer::Cut& cut, Treatment treatment);

}  // namespace mixdown::audio
