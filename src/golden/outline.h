// What a scene says, item by item, and how that differs from what it said before.
#pragma once

#include <string>
#include <vector>

#include "golden/golden.h"
#include "scene/score/score.h"

namespace mixdown::golden {

/// Of a render of `length`. It runs the planner alone.
Outline outline_of(const scene::Score& score, Frames length);

/// A line for each item that was added, removed, moved or changed, the earliest first. Both are at `rate`.
std::vector<std::string> compare_outlines(const Outline& kept, const Outline& made, SampleRate rate);

}  // namespace mixdown::golden
