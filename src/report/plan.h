// When everything in a scene plays, for a program that lays a picture out to it.
#pragma once

#include "render/cues.h"

namespace mixdown::report {

/// The JSON of `mixdown plan`, for a mix of `length`.
std::string plan_text(const scene::Score& score, Frames length, std::span<const render::Cue> cues);

}  // namespace mixdown::report
