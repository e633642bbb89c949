#include "audio/prepare/block_store.h"

#include <algorithm>
#include <utility>

#include "base/assert.h"

namespace mixdown::audio {

BlockStore::Block BlockStore::take() {
    const std::lock_guard lock(mutex_);
    if (free_memory_.empty() && std::ssize(memory_) < memory_blocks_) {
        free_memory_.push_back(reinterpret_cast<float*>(memory_.emplace_back(arena_.take(kBytes)).get()));
    }
    Block block;
    if (!free_memory_.empty()) {
        block.memory = free_memory_.back();
        free_memory_.pop_back();
        ++in_memory_;
    } else if (!free_offsets_.empty()) {
        block.offset = free_offsets_.back();
        free_offsets_.pop_back();
    } else {
        block.offset = std::exchange(file_bytes_, file_bytes_ + kBytes);
    }
    return block;
}

BlockStore::Block BlockStore::put(std::span<const float> samples) {
    MIXDOWN_EXPECTS(samples.size() <= kSamples);
    const Block block = take();
    if (block.memory != nullptr) {
        std::ranges::copy(samples, block.memory);
    } else {
        file_.write_at(block.offset, std::as_bytes(samples));
    }
    return block;
}

void BlockStore::get(const Block& block, std::span<float> samples) const {
    if (block.memory == nullptr) return file_.read_at(block.offset, std::as_writable_bytes(samples));
    std::copy_n(block.memory, samples.size(), samples.data());
}

void BlockStore::release(std::span<const Block> blocks) {
    const std::lock_guard lock(mutex_);
    for (const Block& block : blocks) {
        if (block.memory == nullptr) {
            free_offsets_.push_back(block.offset);
        } else {
            free_memory_.push_back(block.memory);
            --in_memory_;
        }
    }
}

}  // namespace mixdown::audio
