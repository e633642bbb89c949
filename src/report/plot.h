#pragma once

#include <string>

#include "report/overview.h"
#include "report/render_facts.h"

namespace mixdown::report {

/// An SVG picture of the mix. Its size depends on the number of buses, and not on the length or the number of cues.
std::string plot(const std::string& title, const RenderFacts& facts, const Overview& overview);

}  // namespace mixdown::report
