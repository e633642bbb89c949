#pragma once

#include <string>
#include <vector>

#include "cli/exit_status.h"

namespace mixdown::cli {

/// The whole program. `arguments` are those after its name.
Exit run(std::vector<std::string> arguments);

}  // namespace mixdown::cli
