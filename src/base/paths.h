// Paths as text. Scenes, messages and reports are UTF-8 with forward slashes on every platform, which
// std::filesystem::path's own conversions from and to std::string are not.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mixdown {

using Path = std::filesystem::path;

inline Path path_of(std::string_view text) { return std::u8string(text.begin(), text.end()); }

inline std::string text_of(const Path& path) {
    const std::u8string text = path.u8string();
    std::string plain(text.begin(), text.end());
    if constexpr (Path::preferred_separator != '/') {
        for (char& letter : plain) letter = letter == '\\' ? '/' : letter;
    }
    return plain;
}

}  // namespace mixdown
