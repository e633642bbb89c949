#include "audio/clips/chunk_cache.h"

#include <condition_variable>
#include <utility>

#include "base/buffer.h"
#include "platform/brief_wait.h"

namespace mixdown::audio {
namespace {

/// Twice can be two threads out of step, or the second pass of a loudness search.
constexpr std::uint8_t kLoadsToPromote = 3;

/// One place to wait, for all slots. std::atomic::wait() would do, but g++ 12's loses wake-ups on Windows.
struct WaitingRoom {
    std::mutex mutex;
    std::condition_variable load_ended;
    std::atomic<int> waiting = 0;
} waiting_room;

}  // namespace

bool ChunkSlot::try_pin() noexcept {
    for (std::int32_t pins = state_.load(std::memory_order_relaxed); pins >= 0;) {
        if (state_.compare_exchange_weak(pins, pins + 1, std::memory_order_acquire, std::memory_order_relaxed)) {
            used_.store(true, std::memory_order_relaxed);
            unread_.store(false, std::memory_order_relaxed);
            return true;
        }
    }
    return false;
}

bool ChunkSlot::claim() noexcept {
    std::int32_t absent = kAbsent;
    return state_.compare_exchange_strong(absent, kLoading);
}

void ChunkSlot::wait_while_loading() const noexcept {
    if (platform::BriefWait().until([this] { return state_ != kLoading; })) return;
    std::unique_lock lock(waiting_room.mutex);
    ++waiting_room.waiting;
    waiting_room.load_ended.wait(lock, [this] { return state_ != kLoading; });
    --waiting_room.waiting;
}

void ChunkSlot::publish(bool pinned) noexcept {
    used_.store(true, std::memory_order_relaxed);
    unread_.store(!pinned, std::memory_order_relaxed);
    set(pinned ? 1 : 0);
}

void ChunkSlot::set(std::int32_t state) noexcept {
    state_.store(state);
    if (waiting_room.waiting == 0) return;
    const std::lock_guard lock(waiting_room.mutex);
    waiting_room.load_ended.notify_all();
}

bool ChunkSlot::evict() noexcept {
    std::int32_t unpinned = 0;
    return state_.compare_exchange_strong(unpinned, kAbsent);
}

void ChunkCache::assign_memory(ChunkSlot& slot, std::span<ChunkSlot> spent) {
    const std::lock_guard lock(mutex_);
    Chunk& chunk = find_room(spent);
    if (chunk.owner != nullptr) chunk.owner->chunk_ = nullptr;
    chunk.owner = &slot;
    slot.chunk_ = &chunk;
    if (slot.loads_ < kLoadsToPromote) ++slot.loads_;
}

Chunk& ChunkCache::find_room(std::span<ChunkSlot> spent) {
    for (ChunkSlot& slot : spent) {
        if (slot.chunk_ != nullptr && slot.loads_ < kLoadsToPromote && slot.evict()) return *slot.chunk_;
    }
    if (!free_.empty()) {
        Chunk& chunk = *free_.back();
        free_.pop_back();
        return chunk;
    }
    for (std::size_t step = 0; std::ssize(chunks_) >= capacity_ && step < 2 * chunks_.size(); ++step) {
        Chunk& chunk = chunks_[hand_++ % chunks_.size()];
        if (!chunk.owner->used_.exchange(false, std::memory_order_relaxed) && chunk.owner->evict()) return chunk;
    }
    free_.reserve(chunks_.size() + 1);  // So that giving chunks back cannot fail.
    return chunks_.emplace_back(Chunk{arena_.take(kChunkBytes + 2 * kOverrun * sizeof(float))});
}

void ChunkCache::abandon(ChunkSlot& slot) {
    release({&slot, 1});
    slot.set(ChunkSlot::kAbsent);
}

void ChunkCache::release(std::span<ChunkSlot> slots) {
    const std::lock_guard lock(mutex_);
    for (ChunkSlot& slot : slots) {
        if (slot.chunk_ == nullptr) continue;
        slot.chunk_->owner = nullptr;
        free_.push_back(std::exchange(slot.chunk_, nullptr));
    }
}

}  // namespace mixdown::audio
