// A signal's recent past, in one straight run of memory so that a vector can be read from anywhere in it.
#pragma once

#include <algorithm>

#include "base/buffer.h"

namespace mixdown::dsp {

template <typename T>
class History {
public:
    /// Keeps `reach` values behind head(), and room for `piece` values in front of it.
    History(Frames reach, Frames piece)
        : reach_((reach + kLine - 1) / kLine * kLine), values_(2 * reach_ + piece), head_(reach_) {}

    [[nodiscard]] T* head() { return values_.data() + head_; }
    [[nodiscard]] const T* head() const { return values_.data() + head_; }

    /// Makes the `count` values at head() part of the past.
    void advance(Frames count) {
        head_ += count;
        if (head_ <= 2 * reach_) return;
        std::copy_n(head() - reach_, reach_, values_.data());
        head_ = reach_;
    }

    void clear() { std::fill_n(head() - reach_, reach_, T{}); }

private:
    static constexpr Frames kLine = 16;  ///< Whole vectors of past keep the head aligned.

    Frames reach_;
    Buffer<T> values_;
    Frame head_;
};

}  // namespace mixdown::dsp
