#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_map>

#include "audio/clips/chunk_cache.h"
#include "audio/prepare/block_store.h"
#include "audio/prepare/recipe.h"

namespace mixdown::audio {

class PreparedSound;

/// The prepared sounds of one library: it shares equal ones, and keeps those that are idle in an LRU list with a
/// budget. Any thread may call any function.
class PreparedPool : public std::enable_shared_from_this<PreparedPool> {
public:
    PreparedPool(std::shared_ptr<ChunkCache> cache, std::int64_t memory_bytes, std::int64_t idle_bytes)
        : cache_(std::move(cache)), store_(memory_bytes), max_idle_bytes_(idle_bytes) {}

    /// Nothing is made yet. Equal requests share one sound while it lives; `hint` is any text that is equal for equal
    /// recipes, and mostly different for others.
    std::shared_ptr<const PreparedSound> prepare(const ClipPairs& dry, Recipe recipe, std::string_view hint);

    /// Evicts the idle sounds, and from now on each as soon as it is idle. They would keep the pool alive.
    void close();

private:
    friend class PreparedSound;

    struct Idle {
        std::shared_ptr<const PreparedSound> sound;
        std::int64_t bytes = 0;
    };

    void add_idle(Idle idle);
    void remove_idle(const PreparedSound& sound);
    void evict_excess();

    std::shared_ptr<ChunkCache> cache_;
    BlockStore store_;

    std::mutex sharing_mutex_;
    std::unordered_multimap<std::size_t, std::weak_ptr<const PreparedSound>> shared_;  ///< By a hash.
    std::size_t next_sweep_ = 0;

    std::mutex idle_mutex_;
    std::list<Idle> idle_;  ///< The least recently used is first.
    std::int64_t idle_bytes_ = 0;
    std::int64_t max_idle_bytes_;
};

}  // namespace mixdown::audio
