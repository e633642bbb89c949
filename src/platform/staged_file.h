// A file that is written out of sight, and then takes the place of its target in one step.
#pragma once

#include <optional>

#include "platform/file.h"
#include "platform/signals.h"

namespace mixdown::platform {

/// It goes, and the target stays as it was, unless commit() is reached. After a failure last_error() has the cause.
class StagedFile {
public:
    /// `target` is no symbolic link. If it exists, it has to be writable, and hands on its owner and permissions.
    explicit StagedFile(Path target);
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile();

    /// None if the constructor has failed, and after finish().
    [[nodiscard]] const File& file() const { return file_; }

    /// Ends the writing, and reports any failure that the system had put off.
    [[nodiscard]] bool finish();
    /// Comes after finish(). A target that is a mount point cannot be replaced, so it is overwritten.
    [[nodiscard]] bool commit();

private:
    /// Gives the open file a hidden name beside the target, or makes a file with such a name.
    bool take_hidden_name();

    Path target_;
    File file_;
    std::optional<SignalCleanup> hidden_;  ///< Once the file has a name.
};

}  // namespace mixdown::platform
