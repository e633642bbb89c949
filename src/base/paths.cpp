#include "base/paths.h"

#include <algorithm>

#include "base/text.h"
#include "base/windows_names.h"

namespace mixdown {
namespace {

/// WebAssembly's paths are POSIX's wherever it runs. Under Node on Windows, "C:\a" is held as "/C:/a".
bool stands_in_for_windows() { return Path::preferred_separator == '/' && has_windows_names(); }

}  // namespace

Path path_of(std::string_view text) {
    std::u8string name(text.begin(), text.end());
    if (stands_in_for_windows()) {
        std::ranges::replace(name, u8'\\', u8'/');
        if (name.find(':') == 1) name.insert(0, u8"/");
    }
    return name;
}

std::string text_of(const Path& path) {
    const std::u8string name = path.u8string();
    std::string text(name.begin(), name.end());
    if constexpr (Path::preferred_separator != '/') std::ranges::replace(text, '\\', '/');
    if (stands_in_for_windows() && text.starts_with('/') && text.find(':') == 2) text.erase(0, 1);
    return text;
}

std::string extension_of(const Path& path) { return lower_case(text_of(path.extension())); }

}  // namespace mixdown
