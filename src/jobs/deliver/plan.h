// Working out when everything plays, without mixing it.
#pragma once

#include "jobs/load/job.h"
#include "render/cues.h"

namespace mixdown::jobs {

/// The plan as JSON. It writes `captions`, unless that is empty. A miss is only a warning. Throws InputError and
/// OutputError.
std::string plan_scene(Request request, const Path& captions);
/// The same for a scene that has been loaded.
std::string plan_job(Job& job, const Path& captions);

/// In the format that the extension of `name` stands for.
std::string captions_file(Job& job, std::span<const render::Cue> cues, FrameRange range, const Path& name);

}  // namespace mixdown::jobs
