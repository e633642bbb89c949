#pragma once

#include <cstdint>
#include <vector>

#include "scene/compile/score.h"

namespace mixdown::render {

/// A voice as it really played: stolen, stopped, pitched or released. The timeline's ends cut it.
struct Cue {
    FrameRange frames;
    std::uint32_t tag = 0;
    mixer::BusId bus = 0;
};

/// Those that sound within `range` of a timeline of `length`, in start order. It runs the planner alone.
std::vector<Cue> cues_of(const scene::Score& score, Frames length, FrameRange range);

}  // namespace mixdown::render
