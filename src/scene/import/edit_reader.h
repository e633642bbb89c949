// Walks a timeline's stacks and tracks, and finds where each clip, shot and marker lies.
#pragma once

#include "base/function_ref.h"
#include "scene/import/edit.h"

namespace mixdown::scene::otio {

/// The length of a sound file, if it can be found out.
using LengthFinder = FunctionRef<std::optional<Rational>(const MediaLink&)>;

/// Without `sound` the edit has no sound tracks and no clips. Throws SceneError.
Edit read_edit(Node root, bool sound, LengthFinder length_of_file, ImportLog& log);

}  // namespace mixdown::scene::otio
