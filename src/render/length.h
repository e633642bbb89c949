#pragma once

#include <cstdint>

#include "scene/score/score.h"

namespace mixdown::render {

/// The score's duration, or else where its last voice and tail end. Throws SceneError for a scene that would never
/// end, or that passes the limit on length or on voices.
Frames length_of(const scene::Score& score);

/// For the start, with that tag, that found no free voice.
[[noreturn]] void refuse_voices(const scene::Score& score, std::uint32_t tag);

}  // namespace mixdown::render
