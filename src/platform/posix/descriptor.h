#pragma once

#include "platform/file.h"

namespace mixdown::platform {

inline int descriptor(const File& file) { return static_cast<int>(file.native()); }

}  // namespace mixdown::platform
