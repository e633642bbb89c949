// The files that a pattern such as "chapters/*.wav" matches.
#pragma once

#include <vector>

#include "base/paths.h"

namespace mixdown::scene {

/// Whether it has a * or a ? in it.
bool is_pattern(const Path& path);

/// The paths are as the pattern would write them, from `folder`. They come in natural order, in which 2 lies before
/// 10. Letter case does not count, and only a dot in the pattern matches a hidden file's.
std::vector<Path> matching_files(const Path& folder, const Path& pattern);
/// Their names, in the same order, without links and hidden ones. Throws InputError if it cannot be listed.
std::vector<Path> folders_in(const Path& folder);

}  // namespace mixdown::scene
