// What a recipe's loudness is measured on.
#pragma once

#include <variant>

#include "audio/prepare/recipe.h"

namespace mixdown::audio {

/// The meter that has to hear the recipe's result, or else the gain itself: none for a dead microphone, and that of its
/// file's speech for a part that has none of its own.
std::variant<ClipLoudness, Decibels> plan_loudness(const ClipPairs& dry, const Recipe& recipe, RecipeRunner& runner);

}  // namespace mixdown::audio
