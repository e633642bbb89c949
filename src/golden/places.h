// Which scenes a call means, and where their goldens are kept.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/paths.h"
#include "golden/golden.h"

namespace mixdown::golden {

/// A file stands for itself. A folder stands for its .json files, however deep, that have "events", or
/// "include" and only a scene's keys, or that do not parse; hidden ones and goldens are passed over. Each scene comes
/// once. Throws InputError for a folder that has none.
std::vector<Path> find_scenes(const std::vector<std::string>& scenes_or_folders);

/// The scene's path from the parent of `folder`, inside `folder`. Throws InputError if it does not lie under that
/// parent.
Path golden_path(const Path& scene, const Path& folder);

/// Those in `goldens` that were made for scenes in any of those folders, which are no longer there.
std::vector<Path> orphaned_goldens(const std::vector<std::string>& scenes_or_folders, const Path& goldens);

/// Nothing if there is no such file. Throws InputError.
std::optional<GoldenFile> read_golden(const Path& path);

}  // namespace mixdown::golden
