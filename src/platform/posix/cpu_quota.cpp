#include "platform/posix/cpu_quota.h"

#include <algorithm>
#include <cstdlib>

#include "platform/file.h"

namespace mixdown::platform {
namespace {

std::string short_text(const Path& path) {
    std::string text(4096, '\0');
    const File file = File::open_to_read(path);
    text.resize(file ? file.read(std::as_writable_bytes(std::span(text))).value_or(0) : 0);
    return text;
}

/// `text` is "QUOTA PERIOD". No quota is written "max" or "-1".
std::optional<int> cores_in(const std::string& text) {
    char* rest = nullptr;
    const long long quota = std::strtoll(text.c_str(), &rest, 10);
    const long long period = std::strtoll(rest, nullptr, 10);
    if (quota <= 0 || period <= 0) return std::nullopt;
    return static_cast<int>(std::min((quota - 1) / period + 1, 1LL << 20));
}

/// The group's path on the line of /proc/self/cgroup that has `marker`, without its first slash.
Path group_after(const std::string& groups, std::string_view marker) {
    const std::size_t line = groups.find(marker);
    const std::size_t begin = line == std::string::npos ? line : groups.find(":/", line);
    return begin == std::string::npos ? "" : groups.substr(begin + 2, groups.find('\n', begin) - begin - 2);
}

}  // namespace

std::optional<int> cpu_quota(const Path& root) {
    const std::string groups = '\n' + short_text(root / "proc/self/cgroup");
    const bool unified = groups.find(":cpu,") == std::string::npos && groups.find(":cpu:") == std::string::npos;
    const Path mount = root / (unified ? "sys/fs/cgroup" : "sys/fs/cgroup/cpu");
    const char* marker = unified ? "\n0:" : groups.find(":cpu,") != std::string::npos ? ":cpu," : ":cpu:";
    std::optional<int> lowest;
    for (Path group = group_after(groups, marker);; group = group.parent_path()) {
        const Path folder = mount / group;
        const std::optional<int> cores =
            cores_in(unified ? short_text(folder / "cpu.max")
                             : short_text(folder / "cpu.cfs_quota_us") + short_text(folder / "cpu.cfs_period_us"));
        if (cores) lowest = std::min(*cores, lowest.value_or(*cores));
        if (!group.has_relative_path()) return lowest;
    }
}

}  // namespace mixdown::platform
