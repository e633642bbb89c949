// Paths as text. Scenes, messages and reports are UTF-8 with forward slashes on every platform, which
// std::filesystem::path's own conversions from and to std::string are not.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mixdown {

using Path = std::filesystem::path;

Path path_of(std::string_view text);
std::string text_of(const Path& path);

/// In lower case, with its dot. Empty if there is none.
std::string extension_of(const Path& path);

}  // namespace mixdown
