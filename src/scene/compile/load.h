#pragma once

#include <memory>
#include <string>

#include "scene/score/overrides.h"
#include "scene/score/score.h"

namespace mixdown::scene {

/// The text of a scene's file. "-" is standard input. Throws SceneError.
std::string read_scene(const Path& path);

/// Reads, checks and compiles a scene, and opens its files. "-" is standard input. Throws SceneError.
std::unique_ptr<Score> load(const Path& path, const Overrides& overrides, audio::ClipLibrary& library);

/// The same for text in memory. Faults name `name`, and paths are relative to `folder`.
std::unique_ptr<Score> load_text(std::string text, const std::string& name, const Path& folder,
                                 const Overrides& overrides, audio::ClipLibrary& library);

}  // namespace mixdown::scene
