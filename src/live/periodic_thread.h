#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "live/timing.h"

namespace mixdown::live {

/// A thread that does a chore again and again, until the PeriodicThread goes. Declare it after all that the chore uses.
class PeriodicThread {
public:
    /// Returns how long to rest before the next time; kOver for ever.
    using Chore = std::function<Clock::duration()>;
    static constexpr Clock::duration kOver = Clock::duration::max();

    explicit PeriodicThread(Chore chore);
    PeriodicThread(const PeriodicThread&) = delete;
    PeriodicThread& operator=(const PeriodicThread&) = delete;
    ~PeriodicThread();

    /// Throws what the chore has thrown, which was the end of it.
    void check() const;

private:
    void run(const Chore& chore);

    mutable std::mutex mutex_;
    std::condition_variable ending_;
    bool ended_ = false;
    std::exception_ptr failure_;
    std::thread thread_;
};

}  // namespace mixdown::live
