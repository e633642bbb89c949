// Highway's operations and dispatch tables are all in its headers. Its shared library spends 5 ms at load on timing a
// clock, so we don't link it, and define here the three functions that the headers call.
#include "kernels/target.h"

#include <hwy/highway.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "platform/machine.h"

namespace mixdown::kernels {
namespace {

struct SimdTarget {
    std::string_view name;
    std::int64_t bit;
    bool on_this_cpu;
};

/// The targets that were compiled and that this CPU can run, the best first.
std::vector<SimdTarget> runnable_targets() {
#if HWY_ARCH_X86
    const auto [ssse3, sse4, avx2, avx512] = platform::x86_features();
    std::vector<SimdTarget> list{
        {"avx512", HWY_AVX3, avx512}, {"avx2", HWY_AVX2, avx2}, {"sse4", HWY_SSE4, sse4}, {"ssse3", HWY_SSSE3, ssse3}};
#elif HWY_ARCH_ARM_A64
    std::vector<SimdTarget> list{{"sve", HWY_SVE, platform::cpu_has_sve()}, {"neon", HWY_NEON, true}};
#elif HWY_ARCH_WASM
    std::vector<SimdTarget> list{{"wasm", HWY_WASM, true}};
#else
    std::vector<SimdTarget> list;
#endif
    list.push_back({"scalar", HWY_SCALAR, true});
    std::erase_if(list,
                  [](const SimdTarget& target) { return !target.on_this_cpu || (target.bit & HWY_TARGETS) == 0; });
    return list;
}

/// Found before main(), so that the first kernel to run allocates nothing.
const std::int64_t kBestTarget = runnable_targets().front().bit;

}  // namespace

std::vector<std::string> targets() {
    std::vector<std::string> names;
    for (const SimdTarget& target : runnable_targets()) names.emplace_back(target.name);
    return names;
}

bool use_target(std::string_view name) {
    for (const SimdTarget& target : runnable_targets()) {
        if (target.name != name) continue;
        hwy::GetChosenTarget().Update(target.bit);
        return true;
    }
    return false;
}

std::string library_version() {
    return std::to_string(HWY_MAJOR) + "." + std::to_string(HWY_MINOR) + "." + std::to_string(HWY_PATCH);
}

}  // namespace mixdown::kernels

std::int64_t hwy::SupportedTargets() { return mixdown::kernels::kBestTarget; }

hwy::ChosenTarget& hwy::GetChosenTarget() {
    static constinit ChosenTarget chosen;
    return chosen;
}

void hwy::Abort(const char* file, int line, const char* /*format*/, ...) {
    std::fprintf(stderr, "%s:%d: an assertion of Highway's failed\n", file, line);
    std::abort();
}
