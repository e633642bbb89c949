// Which recipe a voice's fields ask for, and where its cut then lies in the prepared clip.
#pragma once

#include "audio/clips/recipe.h"

namespace mixdown::scene {

/// What is to be done to the part of a clip that a voice plays.
struct Treatment {
    effects::EffectList effects;
    std::optional<dsp::Ramp> fade_out;  ///< From frame 0; it is moved so that it ends with the part.
};

struct Preparation {
    audio::Recipe recipe;
    mixer::Cut cut;  ///< In the prepared clip, the tail included.
};

/// Effects over the whole file, which keeps its places.
audio::Recipe whole_file_recipe(const mixer::ClipFormat& dry, effects::EffectList effects, bool looped);

/// A treatment of the cut alone. In a loop, the recipe plays on until its effects have settled, and one pass from there
/// is what is looped; so a tail wraps round.
Preparation prepare_cut(const mixer::ClipFormat& dry, const mixer::Cut& cut, Treatment treatment);

}  // namespace mixdown::scene
