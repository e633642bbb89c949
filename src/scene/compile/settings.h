// The scene's own values, as opposed to its events'.
#pragma once

#include "scene/compile/load.h"
#include "scene/score/score.h"
#include "scene/time/context.h"

namespace mixdown::scene {

/// The picture serves where the scene has no frame rate or start timecode.
TimeBase read_clock(const Object& scene, const std::optional<Picture>& picture, const Context& context);
/// 1, 2, 6 or 8.
Layout read_layout(const Entry& entry);

Ruler ruler_of(const TimeBase& clock);

/// The master's loudness, limiter and soft limit.
void read_mastering(const Context& context, const Object& master, std::optional<double> loudness, Score& score);

}  // namespace mixdown::scene
