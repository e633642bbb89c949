#pragma once

#include <map>
#include <optional>

#include "platform/file.h"

namespace mixdown::platform {

/// How each file stood; nothing for one that was not there.
using FileStates = std::map<Path, std::optional<FileStatus>>;

/// While it exists, every path that any thread gives to status_of() or File::open_to_read() is noted in `states`, as it
/// stood the first time. So it tells what a piece of work depends on, even if that work fails. One may exist at a time.
class FileLog {
public:
    explicit FileLog(FileStates& states);
    FileLog(const FileLog&) = delete;
    FileLog& operator=(const FileLog&) = delete;
    ~FileLog();

    // For the platform's own code.
    [[nodiscard]] static bool is_kept();
    static void note(const Path& path, const std::optional<FileStatus>& status);
};

}  // namespace mixdown::platform
