// Keeping a scene's golden, and checking the scene against it.
#pragma once

#include <string>
#include <vector>

#include "facade/request.h"

namespace mixdown::facade {

// Both render with the options that the golden was made with, except for those that the request overrides. `folder` is
// where the goldens are kept.

struct GoldenUpdate {
    enum class Change : std::uint8_t { made, same, changed };

    Path golden;
    Change change = Change::made;
    bool was_unreadable = false;          ///< So any options in it are lost.
    std::vector<std::string> unportable;  ///< The inputs that may fail it on another machine.
};

GoldenUpdate update_golden(const Request& request, const Path& folder);

struct GoldenCheck {
    std::vector<std::string> differences;  ///< Empty if the scene matches, and meets its `expect`.
    std::vector<Path> files_read;
};

GoldenCheck check_golden(const Request& request, const Path& folder);

}  // namespace mixdown::facade
