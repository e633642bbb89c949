#pragma once

#include <future>
#include <optional>
#include <thread>

#include "live/timing.h"

namespace mixdown::live {

/// How long a device may take to start, to stop or to ask for its next block.
inline constexpr std::chrono::seconds kDeviceTimeout{2};

/// Runs `job`, which must own all that it uses, on another thread. If it is not done by `deadline` it is left to
/// itself, as a call to a sound server cannot be cancelled, and there is no result.
template <typename Job>
auto finish_by(Clock::time_point deadline, Job job) -> std::optional<decltype(job())> {
    std::packaged_task<decltype(job())()> task(std::move(job));
    auto result = task.get_future();
    std::thread thread(std::move(task));
    if (result.wait_until(deadline) != std::future_status::ready) {
        thread.detach();
        return std::nullopt;
    }
    thread.join();
    return result.get();
}

}  // namespace mixdown::live
