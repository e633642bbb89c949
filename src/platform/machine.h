// What the system knows about the processor and its memory.
#pragma once

#include <cstddef>

namespace mixdown::platform {

bool cpu_has_sve();

/// Asks for huge pages behind memory that has not been touched yet. A refusal is no fault.
void prefer_huge_pages(void* memory, std::size_t bytes);

}  // namespace mixdown::platform
