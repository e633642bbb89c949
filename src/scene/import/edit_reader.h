// Walks a timeline's stacks and tracks, and finds where each clip, shot and marker lies.
#pragma once

#include "base/function_ref.h"
#include "scene/import/media.h"

namespace mixdown::scene::otio {

/// What the header of a sound file says, if it can be read.
using MediaProber = FunctionRef<std::optional<MediaTrack>(const MediaLink&)>;

/// Without `sound` the edit has no sound tracks and no clips. Throws SceneError.
Edit read_edit(Node root, bool sound, MediaProber probe, ImportLog& log);

}  // namespace mixdown::scene::otio
