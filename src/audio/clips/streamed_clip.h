// A clip that is read from its file a chunk at a time, as it is needed.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "audio/bytes/bounded_pool.h"
#include "audio/clips/chunked_clip.h"
#include "audio/clips/clip_reader.h"

namespace mixdown::audio {

/// Readers of compressed files, each stopped where a voice will want it to go on.
using ReaderPool = BoundedPool<ClipReader, 64>;

class StreamedClip final : public ChunkedClip {
public:
    /// The source's length must be known.
    StreamedClip(std::shared_ptr<const ClipSource> source, std::shared_ptr<ChunkCache> cache,
                 std::shared_ptr<ReaderPool> pool);
    ~StreamedClip() override;

    [[nodiscard]] const ClipSource& source() const { return *source_; }

private:
    /// Threads ask for neighbouring tiles out of order. A decoder this many chunks behind decodes its way there and
    /// leaves those chunks in the cache, where a seek would be followed by another seek back.
    static constexpr std::int64_t kCatchUpChunks = 24;
    /// So many places in one file keep their readers, until more turn out to be playing.
    static constexpr std::size_t kUsualReaders = 8;

    void pin_absent(std::int64_t chunk) const override;
    void pin_compressed(std::int64_t chunk) const;
    [[nodiscard]] std::shared_ptr<ClipReader> take_reader(std::int64_t chunk) const;
    void learn_from_miss(std::int64_t chunk) const;

    std::shared_ptr<const ClipSource> source_;
    std::shared_ptr<ReaderPool> pool_;

    mutable std::mutex decoding_;
    mutable std::vector<std::weak_ptr<ClipReader>> readers_;  ///< The one that has waited longest is first.
    mutable std::vector<bool> awaited_;  ///< For each chunk, whether a reader stopped there and has not gone on.
    mutable std::size_t most_readers_ = kUsualReaders;
    mutable std::int64_t catch_up_chunks_ = kCatchUpChunks;
};

}  // namespace mixdown::audio
