// Text that is given as a scene or a timeline, and is not quite JSON.
#pragma once

#include <string>
#include <string_view>

#include "scene/json/document.h"

namespace mixdown::scene {

/// For an EDL, XML, AAF or project file, how it becomes OTIO. Empty for any other. `start` may be empty too.
std::string conversion_advice(const std::string& name, std::string_view start);

/// As Document::parse(), but it takes the NaN and Infinity that OpenTimelineIO writes, and knows other editors' files.
Document parse_scene_or_timeline(std::string_view text, const std::string& name);

}  // namespace mixdown::scene
