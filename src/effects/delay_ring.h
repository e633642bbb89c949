// A long delay line that is written and read in short straight runs, without ever being moved.
#pragma once

#include <algorithm>

#include "base/buffer.h"

namespace mixdown::effects {

/// A frame's place in the ring follows from its number. The ring's end is repeated before its start, so that a read
/// never wraps. It is cleared before its first use, and frames may be skipped only while it is clear.
class DelayRing {
public:
    /// Runs never cross a multiple of `run`. Reads lie up to `reach` frames back, and stray `spread` frames either way.
    DelayRing(Frames reach, Frames spread, Frames run)
        : size_(((reach + spread + kOverrun) / run + 2) * run),
          longest_read_(run + spread),
          repeated_((longest_read_ + spread + kOverrun - 1) / kOverrun * kOverrun),
          values_(repeated_ + size_, Buffer<float>::Unfilled{}) {}

    /// Where the run from `frame` is to be written. kOverrun values more do no harm.
    [[nodiscard]] float* open(Frame frame) noexcept {
        if (frame < lap_ || frame >= lap_ + size_) lap_ = frame - frame % size_;
        place_ = frame - lap_;
        if (place_ == 0) std::copy_n(values_.data() + size_, repeated_, values_.data());
        return values_.data() + repeated_ + place_;
    }

    /// The open run, `delay` frames earlier.
    [[nodiscard]] const float* past(Frames delay) const noexcept {
        const Frame place = place_ - delay;
        return values_.data() + repeated_ + (place < -longest_read_ ? place + size_ : place);
    }

    void clear() noexcept { std::fill_n(values_.data(), values_.size(), 0.0F); }

private:
    Frames size_;
    Frames longest_read_;
    Frames repeated_;
    Buffer<float> values_;
    Frame lap_ = 0;  ///< The frame that lies at the start of the ring.
    Frame place_ = 0;
};

}  // namespace mixdown::effects
