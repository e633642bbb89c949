#include "base/windows_names.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace mixdown {

bool has_windows_names() {
#ifdef __EMSCRIPTEN__
    static const bool on_windows = std::getenv("MIXDOWN_WINDOWS_PATHS") != nullptr;
    return on_windows;
#else
    return std::filesystem::path::preferred_separator != '/';
#endif
}

std::string fit_for_file_name(std::string_view text) {
    std::string name(text);
    const auto is_reserved = [](char letter) { return kReservedOnWindows.find(letter) != std::string_view::npos; };
    if (has_windows_names()) std::ranges::replace_if(name, is_reserved, '_');
    return name;
}

}  // namespace mixdown
