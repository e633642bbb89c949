// The greatest and the sum of the last few values of a series, from which limiters draw their gains.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "base/units.h"

namespace mixdown::mastering {

/// By a monotonic queue.
class MovingMax {
public:
    explicit MovingMax(Frames length) : candidates_(length) {}

    float next(float value) noexcept {
        const std::size_t length = candidates_.size();
        const auto place = [&](std::size_t age) {
            return first_ + age < length ? first_ + age : first_ + age - length;
        };
        if (count_ > 0 && candidates_[first_].expiry == now_) {
            first_ = place(1);
            --count_;
        }
        while (count_ > 0 && candidates_[place(count_ - 1)].value <= value) --count_;
        candidates_[place(count_++)] = {value, now_++ + static_cast<Frames>(length)};
        return candidates_[first_].value;
    }

private:
    struct Candidate {
        float value = 0;
        Frame expiry = 0;
    };
    std::vector<Candidate> candidates_;  ///< A ring of falling values, the oldest at `first_`.
    std::size_t first_ = 0;
    std::size_t count_ = 0;
    Frame now_ = 0;
};

/// Whole numbers let it come back to exactly 0.
class MovingSum {
public:
    explicit MovingSum(Frames length) : values_(length) {}

    std::int64_t next(std::int64_t value) noexcept {
        sum_ += value - std::exchange(values_[oldest_], value);
        if (++oldest_ == values_.size()) oldest_ = 0;
        return sum_;
    }

private:
    std::vector<std::int64_t> values_;
    std::size_t oldest_ = 0;
    std::int64_t sum_ = 0;
};

}  // namespace mixdown::mastering
