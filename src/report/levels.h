// Levels and their limits, as they are shown.
#pragma once

#include <string>

#include "scene/score/delivery.h"

namespace mixdown::report {

/// To two decimals, or "null".
std::string level_text(std::optional<double> value);

/// As the members of a JSON object, on one line. A file has fewer than a scene.
std::string level_fields(const mastering::Levels& levels, bool of_scene);

/// What is shown is what counts. A level that cannot be measured meets no limit, but dialog with nothing under it does.
bool meets(mastering::Level level, const mastering::Reading& reading, const scene::ExpectedRange& limit);

/// Such as "from -24 to -22" or "at most -1".
std::string limit_in_words(const scene::ExpectedRange& limit);

}  // namespace mixdown::report
