#pragma once

#include "scene/score/score_data.h"
#include "scene/time/context.h"

namespace mixdown::scene {

/// A clip on dialog that the score's duration cuts short or never reaches is a miss. Any other late start is a warning.
void report_lost_cues(const Context& context, const ScoreData& data, const Score& score);

}  // namespace mixdown::scene
