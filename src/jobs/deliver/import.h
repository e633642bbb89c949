// Writes a scene for an editor's timeline, or for sound files.
#pragma once

#include "jobs/load/request.h"

namespace mixdown::jobs {

/// The request's scene is what is imported. The paths in `output` count from its folder. Throws InputError or
/// OutputError, and then writes nothing.
void import_scene(const Request& request, const Path& output, bool with_sound);

}  // namespace mixdown::jobs
