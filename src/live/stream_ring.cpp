#include "live/stream_ring.h"

#include <algorithm>

namespace mixdown::live {

static_assert(std::atomic<StereoFrame>::is_always_lock_free);

template <typename Visit>
void StreamRing::for_each_slot(Frame first, Frames count, const Visit& visit) {
    for (Frame i = 0, slot = first % capacity(); i < count; ++i) {
        visit(slots_[slot], i);
        if (++slot == capacity()) slot = 0;
    }
}

Frames StreamRing::queued() const {
    const Frame oldest = oldest_;
    return std::min(written_ - oldest, capacity());
}

void StreamRing::make_room(Frames frames) {
    const Frame kept = written_ + frames - capacity();
    for (Frame oldest = oldest_; oldest < kept && !oldest_.compare_exchange_weak(oldest, kept);) continue;
}

void StreamRing::write(StereoBlock block) {
    for_each_slot(written_, block.frames, [&](std::atomic<StereoFrame>& slot, Frame i) {
        slot.store({block.left[i], block.right[i]}, std::memory_order_relaxed);
    });
    written_ += block.frames;
}

Frames StreamRing::read(StereoBlock block) {
    for (Frame oldest = oldest_;;) {
        const Frames count = std::min(written_ - oldest, block.frames);
        for_each_slot(oldest, count, [&](const std::atomic<StereoFrame>& slot, Frame i) {
            const StereoFrame frame = slot.load(std::memory_order_relaxed);
            block.left[i] = frame.left;
            block.right[i] = frame.right;
        });
        if (oldest_.compare_exchange_strong(oldest, oldest + count)) return count;
    }
}

}  // namespace mixdown::live
