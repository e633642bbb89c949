#pragma once

#include "scene/script.h"

namespace mixdown::scene {

/// Fills in the rest of a script that has only its document, and wraps it in a Score. Throws SceneError.
std::unique_ptr<Score> compile(std::unique_ptr<Script> script, audio::Library& library);

}  // namespace mixdown::scene
