// Keeping a scene's golden, and checking the scene against it.
#pragma once

#include <string>
#include <vector>

#include "jobs/batch/batch.h"

namespace mixdown::jobs {

/// A scene is rendered with the options and the table that its golden was made with, except for those that are given
/// here and in the Request.
struct GoldenRequest {
    Path folder;  ///< Where the goldens are kept.
    std::shared_ptr<const scene::TableFile> table;
    RowObserver on_row;  ///< Hears of each row, if the scene has a table.
};

struct GoldenUpdate {
    /// `none` if a row has failed: the golden then stays as it was.
    enum class Change : std::uint8_t { made, same, changed, none };

    Path golden;
    Change change = Change::made;
    bool was_unreadable = false;          ///< So any options in it are lost.
    std::vector<std::string> unportable;  ///< The inputs that may fail it on another machine.
};

GoldenUpdate update_golden(const Request& request, const GoldenRequest& goldens);

struct GoldenCheck {
    std::vector<std::string> differences;  ///< Empty if the scene matches, and meets its `expect`.
    std::vector<Path> files_read;
};

GoldenCheck check_golden(const Request& request, const GoldenRequest& goldens);

}  // namespace mixdown::jobs
