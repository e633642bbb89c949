// What a silent run of the planner shows about a timeline.
#pragma once

#include <optional>

#include "mixer/commands.h"

namespace mixdown::mixer {

struct Survey {
    Frame end = 0;  ///< Where the last voice and the last effect's tail end.
    /// The tag of a voice that still sounds at the survey's limit. The end then means nothing.
    std::optional<std::uint32_t> unfinished;
    bool endless = false;  ///< Nothing would ever end that voice.
    /// The tag of the first start that found no free voice. The survey stops there.
    std::optional<std::uint32_t> refused;
};

/// Runs the commands up to frame `limit`.
Survey survey(const Setup& setup, CommandSource& commands, Frame limit);

}  // namespace mixdown::mixer
