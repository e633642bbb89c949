// How a child process reaches a file that has no name, on a system that cannot hand it the open file.
#pragma once

#include "platform/file.h"
#include "platform/signals.h"

namespace mixdown::platform {

/// A named copy of a file, in scratch_folder(). It is removed with this object.
class StandIn {
public:
    /// `original` must outlive it. Throws OutputError.
    explicit StandIn(const File& original);
    StandIn(const StandIn&) = delete;
    StandIn& operator=(const StandIn&) = delete;
    ~StandIn();

    [[nodiscard]] const Path& path() const { return name_.path(); }
    /// If the original was empty, it is given what the child has written. Throws OutputError.
    void hand_back() const;

private:
    const File& original_;
    SignalCleanup name_;
    File copy_;
};

}  // namespace mixdown::platform
