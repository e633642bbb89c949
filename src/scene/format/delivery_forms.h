// The objects that describe the file that ships.
#pragma once

#include "scene/format/fields.h"

namespace mixdown::scene {

enum class LevelStandard : std::uint8_t { acx, r128, a85 };

const Form& tags_form();
const Form& chapter_form();
const Form& expect_form();

}  // namespace mixdown::scene
