#pragma once

#include <string>

#include "render/findings.h"
#include "render/sketch.h"

namespace mixdown::render {

/// An SVG picture of the mix. Its size depends on the number of buses, and not on the length or the number of cues.
std::string plot(const std::string& title, const Findings& findings, const Sketch& sketch);

}  // namespace mixdown::render
