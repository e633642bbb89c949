// A timeline's frame rate, and the timecode of its start.
#pragma once

#include "scene/import/edit.h"

namespace mixdown::scene::otio {

/// Sets the edit's `fps`, `start_frame` and `drop_frame`. `tracks` is the timeline's top stack.
void read_edit_clock(Node timeline, Node tracks, Edit& edit, ImportLog& log);

}  // namespace mixdown::scene::otio
