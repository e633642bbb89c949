// Outside a queue, nothing makes room for a line that is too long for its `fit`.
#pragma once

#include "scene/score/score_data.h"

namespace mixdown::scene {

struct Overrun {
    std::uint32_t tag = 0;
    Frames length = 0;  ///< Of the whole line, at its tempo.
    Frames excess = 0;
};

/// Each line on dialog whose excess runs into a later one is a miss. `overruns` are in order of their tags.
void report_overruns(const ScoreData& data, const std::vector<Overrun>& overruns, Diagnostics& faults);

}  // namespace mixdown::scene
