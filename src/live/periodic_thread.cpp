#include "live/periodic_thread.h"

namespace mixdown::live {

PeriodicThread::PeriodicThread(Chore chore) : thread_([this, chore = std::move(chore)] { run(chore); }) {}

PeriodicThread::~PeriodicThread() {
    {
        const std::lock_guard lock(mutex_);
        ended_ = true;
    }
    ending_.notify_one();
    thread_.join();
}

void PeriodicThread::run(const Chore& chore) try {
    for (Clock::duration rest = chore(); rest != kOver; rest = chore()) {
        std::unique_lock lock(mutex_);
        if (ended_ || (rest > Clock::duration::zero() && ending_.wait_for(lock, rest, [&] { return ended_; }))) return;
    }
} catch (...) {
    const std::lock_guard lock(mutex_);
    failure_ = std::current_exception();
}

void PeriodicThread::check() const {
    const std::lock_guard lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
}

}  // namespace mixdown::live
