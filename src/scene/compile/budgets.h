// Refuses a scene whose effects or prepared clips would cost out of all proportion to its sound.
#pragma once

#include "scene/json/diagnostics.h"
#include "scene/score/score_data.h"

namespace mixdown::scene {

/// Holds the state of effects to limits::kEffectBytes, and what is made of tails and loops before they can play to
/// limits::kTailBytes. Each counts for as long as it is in use, and for some time at least, since making it takes time.
void check_budgets(const ScoreData& data, const mixer::Setup& setup, Diagnostics& faults);

}  // namespace mixdown::scene
