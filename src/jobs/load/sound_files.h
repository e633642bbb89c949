// The scene that sound files stand for.
#pragma once

#include <string>

#include "jobs/load/request.h"

namespace mixdown::jobs {

/// By its content: it is a file, and neither text nor an editor's own.
bool is_sound_file(const Path& path);

/// Empty unless the source is sound files. They play from 0, at the rate of the first and in the widest of their
/// layouts, and their paths count from `base`. Throws InputError.
std::string scene_of_sounds(const SceneSource& source, const Path& base, std::optional<double> loudness = {});

}  // namespace mixdown::jobs
