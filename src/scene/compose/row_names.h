// The names of a batch's files, from patterns such as "out/${id}.mp3".
#pragma once

#include "scene/compose/vars.h"

namespace mixdown::scene {

/// Fills in the vars of `pattern`, which was given for `option`. Throws SceneError if a var is unknown, or if a cell
/// would lead the name out of the folder that the pattern gives it.
Path name_for_row(const Path& pattern, const std::string& option, Vars& vars);

/// The same for any other option, such as an input, which may lie anywhere.
std::string text_for_row(const std::string& pattern, const std::string& option, Vars& vars);

}  // namespace mixdown::scene
