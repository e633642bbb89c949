// The objects that describe the file that ships.
#pragma once

#include "scene/format/fields.h"

namespace mixdown::scene {

enum class LevelStandard : std::uint8_t { acx, r128, r128s1, a85, netflix, podcast };

const Form& tags_form();
const Form& chapter_form();
const Form& expect_form();

}  // namespace mixdown::scene
