#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>

namespace mixdown::audio {

/// Caps a costly kind of object at `Count`. Their users keep weak pointers, and make a new one when theirs has gone.
/// Any thread may call it.
template <typename T, std::size_t Count>
class BoundedPool {
public:
    /// When there is no room, another object goes.
    void keep(std::shared_ptr<T> object) {
        const std::lock_guard lock(mutex_);
        for (auto& place : kept_) {
            if (!place) return place.swap(object);
        }
        kept_[turn_++ % Count].swap(object);
    }

    void drop(const std::shared_ptr<T>& object) {
        const std::lock_guard lock(mutex_);
        for (auto& place : kept_) {
            if (place == object) place.reset();
        }
    }

private:
    std::mutex mutex_;
    std::array<std::shared_ptr<T>, Count> kept_;
    std::size_t turn_ = 0;
};

}  // namespace mixdown::audio
