// The memory that all streamed clips share.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "audio/clips/sample_arena.h"

namespace mixdown::audio {

class ChunkSlot;

struct Chunk {
    std::shared_ptr<std::byte> memory;
    ChunkSlot* owner = nullptr;
};

/// A clip's entry for one chunk of its frames.
class ChunkSlot {
public:
    /// These two never wait. A pinned chunk stays in memory.
    [[nodiscard]] bool try_pin() noexcept;
    void unpin() noexcept { state_.fetch_sub(1, std::memory_order_release); }

    /// Takes on the loading of a chunk that is absent and that no other thread is loading.
    [[nodiscard]] bool claim() noexcept;
    void wait_while_loading() const noexcept;
    /// Ends the loading, with the chunk pinned or not.
    void publish(bool pinned) noexcept;

    /// Whether it was last loaded ahead of need, and has not been pinned since.
    [[nodiscard]] bool loaded_in_vain() const noexcept { return unread_.load(std::memory_order_relaxed); }
    /// While it is claimed or pinned.
    [[nodiscard]] std::byte* memory() const noexcept { return chunk_->memory.get(); }

private:
    friend class ChunkCache;
    static constexpr std::int32_t kAbsent = -1;
    static constexpr std::int32_t kLoading = -2;

    void set(std::int32_t state) noexcept;
    bool evict() noexcept;

    Chunk* chunk_ = nullptr;
    std::atomic<std::int32_t> state_ = kAbsent;  ///< Otherwise the number of pins.
    std::atomic<bool> used_ = false;             ///< Since the clock's hand last passed.
    std::atomic<bool> unread_ = false;
    std::uint8_t loads_ = 0;
};

/// Hands out chunks up to a capacity, and after that takes back unpinned ones by the clock algorithm. If all are
/// pinned it grows. Any thread may call it; its lock is never held while a chunk is read or decoded.
class ChunkCache {
public:
    /// Of samples. Each chunk also has room for two planes' overruns.
    static constexpr std::int64_t kChunkBytes = 64 << 10;

    explicit ChunkCache(std::int64_t capacity_bytes) : capacity_(capacity_bytes / kChunkBytes) {}

    [[nodiscard]] bool could_hold(std::int64_t chunks) const { return chunks <= capacity_; }

    /// Gives memory to a claimed slot: that of one of `spent` if it can, which the processor's cache still holds.
    /// A chunk that has had to be read again and again is not taken that way.
    void assign_memory(ChunkSlot& slot, std::span<ChunkSlot> spent);
    /// Ends a load that failed.
    void abandon(ChunkSlot& slot);
    /// For the slots of a clip that is going.
    void release(std::span<ChunkSlot> slots);

private:
    Chunk& find_room(std::span<ChunkSlot> spent);

    std::int64_t capacity_;
    std::mutex mutex_;
    SampleArena arena_;
    std::deque<Chunk> chunks_;
    std::vector<Chunk*> free_;
    std::size_t hand_ = 0;
};

}  // namespace mixdown::audio
