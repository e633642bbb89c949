#pragma once

#include "platform/file.h"

namespace mixdown::platform {

inline int descriptor(const File& file) { return static_cast<int>(file.native()); }

/// On Linux, it reaches even a file that has no name.
inline std::string path_in_proc(const File& file) { return "/proc/self/fd/" + std::to_string(descriptor(file)); }

}  // namespace mixdown::platform
