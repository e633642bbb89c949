// Work on other threads, for callers that get the same result if no thread can be started.
#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <system_error>
#include <thread>
#include <utility>

#include "base/function_ref.h"

namespace mixdown::platform {

/// Work that runs on a thread of its own, or else when its result is asked for. Unlike std::async of libc++, it does
/// not hang when the system refuses a thread, as a browser does once its pool is empty.
template <typename Result>
class Task {
public:
    template <typename Work>
    Task(Work work, bool on_thread) : work_(std::move(work)) {
        try {
            if (on_thread) thread_ = std::thread([this] { work_(); });
        } catch (const std::system_error&) {
            // It is left to finish().
        }
    }
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    ~Task() {
        if (thread_.joinable()) thread_.join();
    }

    void finish() {
        if (std::exchange(finished_, true)) return;
        thread_.joinable() ? thread_.join() : work_();
    }

    /// Once only. It throws what the work has thrown.
    Result take() {
        finish();
        return result_.get();
    }

private:
    std::packaged_task<Result()> work_;
    std::future<Result> result_ = work_.get_future();
    std::thread thread_;
    bool finished_ = false;
};

/// Visits each index below `count`, on the calling thread and on up to `threads` - 1 more, and throws what a visit has
/// thrown.
inline void parallel_for(std::size_t count, int threads, FunctionRef<void(std::size_t)> visit) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t index = next++; index < count; index = next++) visit(index);
    };
    std::deque<Task<void>> helpers;
    while (std::ssize(helpers) + 1 < threads && helpers.size() + 1 < count) helpers.emplace_back(work, true);
    work();
    for (Task<void>& helper : helpers) helper.take();
}

}  // namespace mixdown::platform
