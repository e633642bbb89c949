#pragma once

#include "scene/compile/score_data.h"
#include "scene/time/context.h"

namespace mixdown::scene {

/// Remarks on the starts that come too late for the score's duration, and on the speech that it cuts short.
void remark_on_lost_cues(const Context& context, const ScoreData& data, const Score& score);

}  // namespace mixdown::scene
