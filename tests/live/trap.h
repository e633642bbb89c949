#pragma once

#include "base/function_ref.h"

namespace mixdown::test {

/// Runs `job`, and names the first thing that it did which a callback must not, or else returns "".
/// The name is the linker's: operator new is _Znwm.
/// It sees allocation, freeing, mutexes, the first use of a static, reading, writing and futexes, on this thread.
const char* forbidden_in(FunctionRef<void()> job);

}  // namespace mixdown::test
