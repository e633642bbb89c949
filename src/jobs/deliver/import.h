// Writes an editor's timeline as a scene.
#pragma once

#include "jobs/load/request.h"

namespace mixdown::jobs {

struct ImportRequest {
    Request request;    ///< Its scene is the timeline.
    Path output = "-";  ///< The scene's paths count from its folder.
    bool sound = true;
};

/// Throws InputError or OutputError, and then writes nothing.
void import_scene(const ImportRequest& order);

}  // namespace mixdown::jobs
