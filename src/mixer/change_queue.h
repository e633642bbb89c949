#pragma once

#include <cstdint>
#include <vector>

#include "base/units.h"

namespace mixdown::mixer {

/// When each of a set of numbered things next needs attention: a binary heap whose entries can be moved.
class ChangeQueue {
public:
    /// It allocates no more while the numbers stay below `capacity`.
    explicit ChangeQueue(std::size_t capacity) {
        heap_.reserve(capacity);
        places_.reserve(capacity);
    }

    [[nodiscard]] Frame next_frame() const { return heap_.empty() ? kNever : heap_.front().frame; }
    [[nodiscard]] std::uint32_t next_item() const { return heap_.front().item; }

    /// kNever takes the item off.
    void schedule(std::uint32_t item, Frame frame) {
        if (item >= places_.size()) places_.resize(item + 1, kAbsent);
        const std::uint32_t place = places_[item];
        if (frame != kNever) {
            if (place == kAbsent) heap_.emplace_back();
            sift(place == kAbsent ? heap_.size() - 1 : place, {frame, item});
        } else if (place != kAbsent) {
            const Entry last = heap_.back();
            heap_.pop_back();
            places_[item] = kAbsent;
            if (place < heap_.size()) sift(place, last);
        }
    }

private:
    static constexpr std::uint32_t kAbsent = ~std::uint32_t{0};

    struct Entry {
        Frame frame;
        std::uint32_t item;
    };

    /// Moves the hole at `place` to where `entry` belongs, and fills it.
    void sift(std::size_t place, Entry entry) {
        for (; place > 0 && heap_[(place - 1) / 2].frame > entry.frame; place = (place - 1) / 2) {
            put(place, heap_[(place - 1) / 2]);
        }
        for (std::size_t child = 2 * place + 1; child < heap_.size(); place = child, child = 2 * place + 1) {
            if (child + 1 < heap_.size() && heap_[child + 1].frame < heap_[child].frame) ++child;
            if (heap_[child].frame >= entry.frame) break;
            put(place, heap_[child]);
        }
        put(place, entry);
    }

    void put(std::size_t place, Entry entry) {
        heap_[place] = entry;
        places_[entry.item] = static_cast<std::uint32_t>(place);
    }

    std::vector<Entry> heap_;
    std::vector<std::uint32_t> places_;
};

}  // namespace mixdown::mixer
