// The review page's warnings and limits, each with the lane that shows it.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "report/render_facts.h"

namespace mixdown::report {

/// Such as "scene.json:14". Empty if the fault has no line.
std::string origin_of(const Fault& fault);

/// The misses, then the warnings and the notes.
nlohmann::json findings_data(const RenderFacts& facts);

/// What the scene's `expect` requires of the levels that have a meter on the page.
nlohmann::json limits_data(const RenderFacts& facts);

}  // namespace mixdown::report
