#pragma once

#include <atomic>
#include <future>
#include <vector>

#include "base/function_ref.h"

namespace mixdown::platform {

/// Visits each index below `count`, on the calling thread and on up to `threads` - 1 more, and throws what a visit has
/// thrown. Where no thread can be started, the caller does all the work.
inline void parallel_for(std::size_t count, int threads, FunctionRef<void(std::size_t)> visit) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t index = next++; index < count; index = next++) visit(index);
    };
    std::vector<std::future<void>> helpers;
    while (std::ssize(helpers) + 1 < threads && helpers.size() + 1 < count)
        helpers.push_back(std::async(std::launch::async | std::launch::deferred, work));
    work();
    for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace mixdown::platform
