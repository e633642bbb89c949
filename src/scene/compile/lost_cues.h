#pragma once

#include "scene/score/score_data.h"
#include "scene/time/context.h"

namespace mixdown::scene {

/// Warns of the starts that come too late for the score's duration, and on the speech that it cuts short.
void warn_of_lost_cues(const Context& context, const ScoreData& data, const Score& score);

}  // namespace mixdown::scene
