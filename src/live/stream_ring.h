#pragma once

#include <atomic>
#include <vector>

#include "live/tap.h"

namespace mixdown::live {

/// Frames on their way from one producer to the callback. Unlike a Ring it lets the producer drop the oldest: the
/// callback then finds that what it has just read is no longer first, and reads again.
class StreamRing {
public:
    explicit StreamRing(Frames capacity) : slots_(capacity) {}

    [[nodiscard]] Frames capacity() const { return std::ssize(slots_); }
    /// Any thread may ask.
    [[nodiscard]] Frames queued() const;

    /// Drops the oldest frames until `frames`, at most the capacity, will fit.
    void make_room(Frames frames);
    /// The block must fit.
    void write(StereoBlock block);
    /// Fills as much of the block as it can, and returns how much that is.
    Frames read(StereoBlock block);

private:
    /// Calls `visit` with the slot and the index of each of `count` frames from `first`.
    template <typename Visit>
    void for_each_slot(Frame first, Frames count, const Visit& visit);

    std::vector<std::atomic<StereoFrame>> slots_;
    std::atomic<Frame> written_ = 0;
    std::atomic<Frame> oldest_ = 0;
};

}  // namespace mixdown::live
