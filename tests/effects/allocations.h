#pragma once

#include <cstdint>

#include "base/function_ref.h"

namespace mixdown::test {

/// How often `body` calls operator new: for an object, a container or a Buffer.
std::int64_t allocations_in(FunctionRef<void()> body);

}  // namespace mixdown::test
