#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <mutex>

namespace mixdown::audio {

/// Caps a costly kind of object, at first at `Count`. Their users keep weak pointers, and make a new one when theirs
/// has gone. Any thread may call it.
template <typename T, std::size_t Count>
class BoundedPool {
public:
    /// When there is no room, the one that has been kept longest goes.
    void keep(std::shared_ptr<T> object) {
        const std::lock_guard lock(mutex_);
        kept_.push_back(object);
        if (kept_.size() <= capacity_) return;
        object = std::move(kept_.front());  // It is destroyed once the lock is free.
        kept_.pop_front();
    }

    void drop(const std::shared_ptr<T>& object) {
        const std::lock_guard lock(mutex_);
        const auto found = std::find(kept_.begin(), kept_.end(), object);
        if (found != kept_.end()) kept_.erase(found);
    }

    /// Makes room for one more, when one that went turns out to have been in use.
    void widen() {
        const std::lock_guard lock(mutex_);
        ++capacity_;
    }

private:
    std::mutex mutex_;
    std::deque<std::shared_ptr<T>> kept_;
    std::size_t capacity_ = Count;
};

}  // namespace mixdown::audio
