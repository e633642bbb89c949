// The review page for two sound files: it switches between them, and its cues are their differences.
#pragma once

#include <string>

#include "base/paths.h"
#include "report/comparison.h"

namespace mixdown::report {

/// Paths are from the working folder.
std::string comparison_page(const Comparison& comparison, const Path& a, const Path& b, const Path& page);

}  // namespace mixdown::report
