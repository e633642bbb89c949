// Opening the scenes of earlier releases. No other code looks at a scene's `version`.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "scene/json/document.h"
#include "scene/score/overrides.h"

namespace mixdown::scene {

inline constexpr std::string_view kIdleOver =
    R"("over" does not apply to "effects", "parent" or "duck", which change at once; to move a parameter, give the bus's effect an "id" and set that)";

/// Version 1 loses each `over` that 1.0 ignored, and does not take its picture's timecode. A scene with no version may
/// be as old, so it loses an `over` that would be an error, with a warning.
void migrate(Document& scene, std::optional<Picture>& picture, std::vector<Fault>& messages);

}  // namespace mixdown::scene
