// What the system knows about the processor and its memory.
#pragma once

#include <cstddef>

namespace mixdown::platform {

/// What both the processor and the system support. All are false on other architectures.
struct X86Features {
    bool ssse3 = false;
    bool sse4 = false;
    bool avx2 = false;    ///< With BMI2 and FMA.
    bool avx512 = false;  ///< F, VL, DQ and BW.
};
X86Features x86_features();

bool cpu_has_sve();

/// Asks for huge pages behind memory that has not been touched yet. A refusal is no fault.
void prefer_huge_pages(void* memory, std::size_t bytes);

}  // namespace mixdown::platform
