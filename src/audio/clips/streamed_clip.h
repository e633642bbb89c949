// A clip that is read a chunk at a time, as it is needed.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "audio/clips/chunk_cache.h"
#include "audio/clips/clip_reader.h"
#include "audio/codecs/bounded_pool.h"
#include "mixer/clip.h"

namespace mixdown::audio {

/// What streamed clips share.
struct Streaming {
    explicit Streaming(std::int64_t cache_bytes) : cache(cache_bytes) {}

    ChunkCache cache;
    BoundedPool<ClipReader, 64> readers;  ///< Of compressed files, each stopped where a voice will request it to go on.
};

class StreamedClip final : public mixer::Clip {
public:
    /// The source's length must be known.
    StreamedClip(std::shared_ptr<const ClipSource> source, std::shared_ptr<Streaming> streaming);
    ~StreamedClip() override;

    [[nodiscard]] mixer::SampleRun run_at(Frame frame) const noexcept override;
    [[nodiscard]] bool streamed() const noexcept override { return true; }
    void pin(FrameRange frames) const override;
    [[nodiscard]] bool try_pin(FrameRange frames) const noexcept override;
    void unpin(FrameRange frames) const noexcept override;

private:
    /// The numbers of the chunks that hold `frames`.
    [[nodiscard]] FrameRange chunks_of(FrameRange frames) const noexcept;
    [[nodiscard]] FrameRange frames_of(std::int64_t chunk) const noexcept;
    [[nodiscard]] SampleMemory memory_of(std::int64_t chunk) const noexcept;
    [[nodiscard]] std::span<ChunkSlot> spent_before(std::int64_t chunk) const noexcept;
    void unpin_chunks(FrameRange chunks) const noexcept;

    void pin_plain(std::int64_t chunk) const;
    void pin_compressed(std::int64_t chunk) const;
    [[nodiscard]] std::shared_ptr<ClipReader> take_reader(std::int64_t chunk) const;
    void load(std::int64_t chunk, ClipReader& reader, bool pinned) const;

    std::shared_ptr<const ClipSource> source_;
    std::shared_ptr<Streaming> streaming_;
    PcmFormat pcm_format_;
    Frames chunk_frames_;
    mutable std::vector<ChunkSlot> slots_;
    mutable std::mutex decoding_;
    mutable std::vector<std::weak_ptr<ClipReader>> readers_;  ///< The one that has waited longest is first.
};

}  // namespace mixdown::audio
