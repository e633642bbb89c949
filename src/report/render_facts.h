#pragma once

#include <span>

#include "render/cues.h"
#include "render/meters.h"
#include "render/mix_job.h"

namespace mixdown::report {

/// What a render came to, for the report and the plot.
struct RenderFacts {
    const scene::Score& score;
    FrameRange range;
    const render::MixOutcome& outcome;
    const render::Meters& meters;
    const mastering::Levels& levels;
    std::span<const render::Cue> cues;
    std::span<const Fault> faults;               ///< The warnings and notes.
    std::optional<mastering::Levels> delivered;  ///< Of the first file that has been decoded and measured.
    std::span<const Fault> misses;               ///< Of the scene's `expect`.
    std::string audition;                        ///< Such as "solo music"; empty for the full mix.
};

}  // namespace mixdown::report
