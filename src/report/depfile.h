#pragma once

#include <string>
#include <vector>

#include "base/paths.h"

namespace mixdown::report {

/// A rule for Make and Ninja. Throws InputError for a name that they would misread.
std::string depfile_text(const std::vector<Path>& targets, const std::vector<Path>& inputs);

}  // namespace mixdown::report
