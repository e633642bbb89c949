// The scene's own values, as opposed to its events'.
#pragma once

#include "scene/compile/score.h"
#include "scene/time/context.h"

namespace mixdown::scene {

/// `video_fps` serves where the scene has none.
TimeBase read_clock(const Object& scene, const std::optional<Rational>& video_fps, Diagnostics& faults);
Ruler ruler_of(const Object& scene, const TimeBase& clock);

/// The master's loudness, limiter and soft limit.
void read_mastering(const Context& context, const Object& master, Score& score);

}  // namespace mixdown::scene
