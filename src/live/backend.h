// Where this build's Backend comes from. Each file in backends/ is one answer, and the build takes one of them.
#pragma once

#include "live/device.h"

namespace mixdown::live {

/// Throws OutputError if there is none.
const Backend& load_backend();

}  // namespace mixdown::live
