// A container's share of the processor, from Linux's control groups.
#pragma once

#include <optional>

#include "base/paths.h"

namespace mixdown::platform {

/// The lowest quota of this process's group and its parents, rounded up to whole cores; nothing if there is none.
/// `root` holds the proc and sys folders.
std::optional<int> cpu_quota(const Path& root);

}  // namespace mixdown::platform
