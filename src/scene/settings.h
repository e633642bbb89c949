// The scene's own values, as opposed to its events'.
#pragma once

#include "scene/context.h"
#include "scene/score.h"

namespace mixdown::scene {

/// `video_fps` serves where the scene has none.
Clock read_clock(const Object& scene, const std::optional<FrameRate>& video_fps, Diagnostics& faults);
Ruler ruler_of(const Object& scene, const Clock& clock);

/// The master's loudness, limiter and soft limit.
void read_mastering(const Context& context, const Object& master, Score& score);

}  // namespace mixdown::scene
