#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace mixdown {

/// A queue from one thread to another, neither of which ever waits or allocates. Values are moved in and out, so
/// whatever one owns is freed by the thread that pops it.
template <typename T>
class Ring {
public:
    /// It holds at least `capacity` values.
    explicit Ring(std::size_t capacity) : slots_(std::bit_ceil(capacity)) {}

    /// For the producer.
    [[nodiscard]] std::size_t room() const {
        return slots_.size() - (pushed_.load(std::memory_order_relaxed) - popped_.load(std::memory_order_acquire));
    }
    /// There must be room().
    void push(T value) {
        const std::size_t pushed = pushed_.load(std::memory_order_relaxed);
        slot(pushed) = std::move(value);
        pushed_.store(pushed + 1, std::memory_order_release);
    }

    /// For the consumer.
    std::optional<T> pop() {
        const std::size_t popped = popped_.load(std::memory_order_relaxed);
        if (popped == pushed_.load(std::memory_order_acquire)) return std::nullopt;
        std::optional<T> value(std::move(slot(popped)));
        popped_.store(popped + 1, std::memory_order_release);
        return value;
    }

private:
    T& slot(std::size_t count) { return slots_[count & (slots_.size() - 1)]; }

    std::vector<T> slots_;
    alignas(64) std::atomic<std::size_t> pushed_ = 0;
    alignas(64) std::atomic<std::size_t> popped_ = 0;
};

}  // namespace mixdown
