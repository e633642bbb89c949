#include "kernels/target.h"

#include <hwy/highway.h>

#include <algorithm>
#include <cctype>
#include <cstdint>

namespace mixdown::kernels {
namespace {

struct Target {
    std::string name;
    std::int64_t bit;
};

std::string name_of(std::int64_t bit) {
    if (bit == HWY_SCALAR || bit == HWY_EMU128) return "scalar";
    std::string name = hwy::TargetName(bit);
    std::transform(name.begin(), name.end(), name.begin(), [](unsigned char c) { return std::tolower(c); });
    return name.starts_with("avx3") ? "avx512" + name.substr(4) : name;
}

/// Read once, before use_target() hides any of them.
const std::vector<Target>& runnable() {
    static const std::vector<Target> list = [] {
        std::vector<Target> found;
        for (const std::int64_t bit : hwy::SupportedAndGeneratedTargets()) found.push_back({name_of(bit), bit});
        return found;
    }();
    return list;
}

}  // namespace

std::vector<std::string> targets() {
    std::vector<std::string> names;
    for (const Target& target : runnable()) names.push_back(target.name);
    return names;
}

bool use_target(std::string_view name) {
    for (const Target& target : runnable()) {
        if (target.name != name) continue;
        hwy::SetSupportedTargetsForTest(target.bit);
        return true;
    }
    return false;
}

std::string library_version() {
    return std::to_string(HWY_MAJOR) + "." + std::to_string(HWY_MINOR) + "." + std::to_string(HWY_PATCH);
}

}  // namespace mixdown::kernels
