// The files that lie beneath a scene.
#pragma once

#include <deque>

#include "scene/compose/expansion.h"

namespace mixdown::scene {

/// Reads all that `top`, which lies in `folder`, includes. Each file comes once, after those that lie beneath it, so
/// `top` is the last. All but that are added to `sources`. Throws SceneError.
std::deque<ScenePart> gather_parts(Document top, const Path& folder, Vars& vars, std::vector<SourceFile>& sources);

}  // namespace mixdown::scene
