#pragma once

#include <memory>
#include <vector>

#include "audio/clips/chunk_cache.h"
#include "audio/clips/sample_memory.h"
#include "base/function_ref.h"
#include "mixer/clip.h"

namespace mixdown::audio {

/// A clip of which only some chunks are in memory, in a ChunkCache. A subclass loads the chunks.
class ChunkedClip : public mixer::Clip {
public:
    ~ChunkedClip() override;

    [[nodiscard]] mixer::SampleRun run_at(Frame frame) const noexcept final;
    [[nodiscard]] bool streamed() const noexcept final { return true; }
    void pin(FrameRange frames) const final;
    [[nodiscard]] bool try_pin(FrameRange frames) const noexcept final;
    void unpin(FrameRange frames) const noexcept final;

protected:
    using Fill = FunctionRef<void(const SampleMemory&)>;

    /// A chunk is taken to be played out when the one `lag` ahead of it is loaded.
    static constexpr std::int64_t kUsualLag = 3;

    /// `pcm` is s16 or f32.
    ChunkedClip(SampleRate rate, PcmFormat pcm, Frames frames, std::shared_ptr<ChunkCache> cache);

    /// Leaves a chunk that was absent pinned, or throws.
    virtual void pin_absent(std::int64_t chunk) const = 0;

    /// A pin_absent() for chunks that are quick to load in any order, and by several threads at once.
    void pin_by_itself(std::int64_t chunk, Fill fill) const;
    /// Fills a chunk whose slot has been claimed, in the memory of one that is played out if there is one.
    void load(std::int64_t chunk, std::int64_t lag, bool pinned, Fill fill) const;

    [[nodiscard]] Frames chunk_frames() const { return chunk_frames_; }
    [[nodiscard]] FrameRange frames_of(std::int64_t chunk) const noexcept;
    [[nodiscard]] ChunkSlot& slot(std::int64_t chunk) const { return slots_[chunk]; }
    [[nodiscard]] bool fits_in_cache() const { return cache_->could_hold(std::ssize(slots_)); }

private:
    /// The numbers of the chunks that hold `frames`.
    [[nodiscard]] FrameRange chunks_of(FrameRange frames) const noexcept;
    [[nodiscard]] SampleMemory memory_of(std::int64_t chunk) const noexcept;
    void unpin_chunks(FrameRange chunks) const noexcept;

    std::shared_ptr<ChunkCache> cache_;
    PcmFormat pcm_;
    Frames chunk_frames_;
    mutable std::vector<ChunkSlot> slots_;
};

}  // namespace mixdown::audio
