// The files that lie beneath a scene.
#pragma once

#include <deque>

#include "scene/compose/compose.h"
#include "scene/compose/expansion.h"

namespace mixdown::scene {

/// As read_source(), but a file that is refused for being another editor's is told how to become OpenTimelineIO.
std::string read_scene_or_timeline(const Path& path, std::string_view what);

/// The scene that a timeline stands for when it is the top file. Throws SceneError.
Document scene_of_timeline(const Document& timeline, const ComposeOptions& options, std::vector<Fault>& warnings);

/// Reads all that `top` includes. Each file comes once, after those that lie beneath it, so `top` is the last. All but
/// that are added to `sources`. Throws SceneError.
std::deque<ScenePart> gather_parts(Document top, const ComposeOptions& options, Vars& vars,
                                   std::vector<SourceFile>& sources, std::vector<Fault>& warnings);

}  // namespace mixdown::scene
