#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "base/fault.h"

namespace mixdown::live {

/// What goes wrong while the sound plays on. Any thread but the callback's may call it.
class Warnings {
public:
    void add(Fault fault) {
        const std::lock_guard lock(mutex_);
        if (faults_.size() < kMost) faults_.push_back(std::move(fault));
    }
    void add(std::string message) { add(Fault{.message = std::move(message)}); }

    std::vector<Fault> take() {
        const std::lock_guard lock(mutex_);
        return std::exchange(faults_, {});
    }

private:
    /// A program may never take them.
    static constexpr std::size_t kMost = 10'000;

    std::mutex mutex_;
    std::vector<Fault> faults_;
};

}  // namespace mixdown::live
