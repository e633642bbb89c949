// What a file's extension leads other programs to expect.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/paths.h"

namespace mixdown::facade {

/// One remark if `path` has the extension of a format other than `written`, such as "WAV" or "SVG", and else none.
std::vector<std::string> remark_on_name(const Path& path, std::string_view written);

}  // namespace mixdown::facade
