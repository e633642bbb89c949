#include "audio/clips/streamed_clip.h"

#include <algorithm>

namespace mixdown::audio {
namespace {

/// Threads ask for neighbouring tiles out of order. A decoder this many chunks behind decodes its way there and leaves
/// those chunks in the cache, where a seek would be followed by another seek back.
constexpr std::int64_t kCatchUpChunks = 24;

/// So many voices can play different parts of one compressed file without a seek for each chunk.
constexpr std::size_t kReadersForAClip = 8;

}  // namespace

StreamedClip::StreamedClip(std::shared_ptr<const ClipSource> source, std::shared_ptr<ChunkCache> cache,
                           std::shared_ptr<ReaderPool> pool)
    : ChunkedClip(source->sound().rate, source->pcm_format(), source->sound().frames.value_or(0), std::move(cache)),
      source_(std::move(source)),
      pool_(std::move(pool)) {}

StreamedClip::~StreamedClip() {
    for (const auto& reader : readers_) pool_->drop(reader.lock());
}

void StreamedClip::pin_absent(std::int64_t chunk) const {
    if (!source_->sound().pcm) return pin_compressed(chunk);
    pin_by_itself(chunk, [&](const SampleMemory& memory) {
        ClipReader reader(*source_);
        reader.seek(frames_of(chunk).begin);
        reader.fill(memory);
    });
}

/// One thread at a time decodes a file, in order wherever it can.
void StreamedClip::pin_compressed(std::int64_t chunk) const {
    const std::lock_guard lock(decoding_);
    if (slot(chunk).try_pin()) return;
    // Reusing a chunk too soon costs a seek. A file that the cache can hold whole keeps them all: it is likely to loop.
    const std::int64_t lag = fits_in_cache() ? kNever : kCatchUpChunks;
    const std::shared_ptr<ClipReader> reader = take_reader(chunk);
    for (std::int64_t next = reader->position() / chunk_frames(); next <= chunk; ++next) {
        if (!slot(next).claim()) continue;
        reader->seek(frames_of(next).begin);
        load(next, lag, next == chunk, [&](const SampleMemory& memory) { reader->fill(memory); });
    }
    if (reader->position() == format().frames) return;
    readers_.push_back(reader);
    pool_->keep(reader);
}

/// The reader that stands nearest before `chunk`, or else one that is sent there. It is no longer kept, so that one
/// which fails is not used again.
std::shared_ptr<ClipReader> StreamedClip::take_reader(std::int64_t chunk) const {
    const Frame wanted = frames_of(chunk).begin;
    const auto can_catch_up = [&](const ClipReader& reader) {
        return reader.position() <= wanted && wanted - reader.position() <= kCatchUpChunks * chunk_frames();
    };
    std::shared_ptr<ClipReader> taken;
    for (const auto& kept : readers_) {
        const std::shared_ptr<ClipReader> reader = kept.lock();
        if (reader && can_catch_up(*reader) && (!taken || reader->position() > taken->position())) taken = reader;
    }
    if (!taken && readers_.size() >= kReadersForAClip) taken = readers_.front().lock();
    pool_->drop(taken);
    std::erase_if(readers_, [&](const auto& kept) { return kept.expired() || kept.lock() == taken; });
    if (taken && can_catch_up(*taken)) return taken;
    if (!taken) taken = std::make_shared<ClipReader>(*source_);
    taken->seek(wanted);
    return taken;
}

}  // namespace mixdown::audio
