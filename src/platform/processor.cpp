// The compiler's own __builtin_cpu_supports() needs a run-time library that not every toolchain has.
#include "platform/machine.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace mixdown::platform {

X86Features x86_features() {
#ifdef __x86_64__
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
    __get_cpuid(1, &eax, &ebx, &ecx, &edx);
    X86Features features{.ssse3 = has(ecx, bit_SSSE3), .sse4 = has(ecx, bit_SSE4_1 | bit_SSE4_2)};
    if (!has(ecx, bit_OSXSAVE | bit_AVX | bit_FMA) || __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) == 0)
        return features;

    // The system has to save the wide registers too.
    constexpr unsigned kAvxRegisters = 0x06;
    constexpr unsigned kAvx512Registers = 0xe6;
    unsigned saved = 0;
    __asm__("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    features.avx2 = has(saved, kAvxRegisters) && has(ebx, bit_AVX2 | bit_BMI2);
    features.avx512 = features.avx2 && has(saved, kAvx512Registers) &&
                      has(ebx, bit_AVX512F | bit_AVX512VL | bit_AVX512DQ | bit_AVX512BW);
    return features;
#else
    return {};
#endif
}

}  // namespace mixdown::platform
