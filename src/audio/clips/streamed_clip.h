// A clip that is read from its file a chunk at a time, as it is needed.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "audio/clips/chunked_clip.h"
#include "audio/clips/clip_reader.h"
#include "audio/codecs/bounded_pool.h"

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
    void pin_absent(std::int64_t chunk) const override;
    void pin_compressed(std::int64_t chunk) const;
    [[nodiscard]] std::shared_ptr<ClipReader> take_reader(std::int64_t chunk) const;

    std::shared_ptr<const ClipSource> source_;
    std::shared_ptr<ReaderPool> pool_;

    mutable std::mutex decoding_;
    mutable std::vector<std::weak_ptr<ClipReader>> readers_;  ///< The one that has waited longest is first.
};

}  // namespace mixdown::audio
