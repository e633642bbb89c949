// Holding a mix against the scene's `expect`.
#pragma once

#include <vector>

#include "scene/score/score.h"

namespace mixdown::jobs {

/// The misses of the full render, which has `length`. Without `levels`, none is checked.
std::vector<Fault> missed_expectations(const scene::Score& score, Frames length, const mastering::Levels* levels);

}  // namespace mixdown::jobs
