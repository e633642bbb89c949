// Where the samples of prepared clips wait to be played: in memory up to a budget, and then in a temporary file.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "audio/bytes/scratch_file.h"
#include "audio/clips/sample_arena.h"

namespace mixdown::audio {

/// Any thread may call any function.
class BlockStore {
public:
    /// The samples of one channel that a block has room for.
    static constexpr std::size_t kSamples = 8192;
    static constexpr std::int64_t kBytes = kSamples * sizeof(float);

    struct Block {
        float* memory = nullptr;
        std::int64_t offset = 0;  ///< In the file, if it has no memory.
    };

    explicit BlockStore(std::int64_t memory_bytes) : memory_blocks_(memory_bytes / kBytes) {}

    /// Throws OutputError.
    Block put(std::span<const float> samples);
    void get(const Block& block, std::span<float> samples) const;
    void release(std::span<const Block> blocks);

    /// Whether at least half of the memory is unused.
    [[nodiscard]] bool has_room() const { return 2 * in_memory_ <= memory_blocks_; }

private:
    Block take();

    std::int64_t memory_blocks_;
    std::atomic<std::int64_t> in_memory_ = 0;

    std::mutex mutex_;
    SampleArena arena_;
    std::vector<std::shared_ptr<std::byte>> memory_;
    std::vector<float*> free_memory_;
    ScratchFile file_;
    std::int64_t file_bytes_ = 0;
    std::vector<std::int64_t> free_offsets_;
};

}  // namespace mixdown::audio
