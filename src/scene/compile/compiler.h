#pragma once

#include "scene/score/score_data.h"

namespace mixdown::scene {

/// Fills in the rest of a data that has only its document, and wraps it in a Score. Throws SceneError.
std::unique_ptr<Score> compile(std::unique_ptr<ScoreData> data, audio::ClipLibrary& library);

}  // namespace mixdown::scene
