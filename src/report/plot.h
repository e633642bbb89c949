#pragma once

#include <string>

#include "report/overview.h"
#include "report/render_facts.h"

namespace mixdown::report {

/// The length, the format and the levels, in one line.
std::string headline(const RenderFacts& facts);

/// An SVG picture of the mix. Its size depends on the number of buses, and not on the length or the number of cues.
std::string plot(const std::string& title, const RenderFacts& facts, const Overview& overview);

}  // namespace mixdown::report
