#pragma once

#include <span>

#include "render/cues.h"
#include "render/meters.h"
#include "render/perform.h"

namespace mixdown::render {

/// What a render came to, for the report and the plot.
struct Findings {
    const scene::Score& score;
    FrameRange range;
    const Outcome& outcome;
    const Meters& meters;
    std::span<const Cue> cues;
};

}  // namespace mixdown::render
