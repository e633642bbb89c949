#include "audio/clips/streamed_clip.h"

#include <algorithm>

namespace mixdown::audio {

StreamedClip::StreamedClip(std::shared_ptr<const ClipSource> source, std::shared_ptr<ChunkCache> cache,
                           std::shared_ptr<ReaderPool> pool)
    : ChunkedClip(source->sound().rate, source->pcm_format(), source->sound().frames.value_or(0), std::move(cache)),
      source_(std::move(source)),
      pool_(std::move(pool)),
      awaited_(source_->sound().pcm ? 0 : format().frames / chunk_frames() + 1) {}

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
    learn_from_miss(chunk);
    // Reusing a chunk too soon costs a seek. A file that the cache can hold whole keeps them all: it is likely to loop.
    // And what lies behind one of many voices lies ahead of another.
    const bool crowded = catch_up_chunks_ < kCatchUpChunks || most_readers_ > kUsualReaders;
    const std::int64_t lag = fits_in_cache() || crowded ? kNever : kCatchUpChunks;
    const std::shared_ptr<ClipReader> reader = take_reader(chunk);
    for (std::int64_t next = reader->position() / chunk_frames(); next <= chunk; ++next) {
        awaited_[next] = false;
        if (!slot(next).claim()) continue;
        reader->seek(frames_of(next).begin);
        load(next, lag, next == chunk, [&](const SampleMemory& memory) { reader->fill(memory); });
    }
    if (reader->position() == format().frames) return;
    awaited_[reader->position() / chunk_frames()] = true;
    readers_.push_back(reader);
    pool_->keep(reader);
}

/// An LRU pool of decoders, sized for a few voices. It grows when an evicted one is needed again, as with a ghost list.
void StreamedClip::learn_from_miss(std::int64_t chunk) const {
    // A reader was taken from one voice to catch up with another, and what it decoded on the way was not kept.
    if (slot(chunk).loaded_in_vain()) catch_up_chunks_ /= 2;
    const auto stands_there = [&](const std::weak_ptr<ClipReader>& kept) {
        const std::shared_ptr<ClipReader> reader = kept.lock();
        return reader && reader->position() == frames_of(chunk).begin;
    };
    if (!awaited_[chunk] || std::any_of(readers_.begin(), readers_.end(), stands_there)) return;
    // A voice has lost its reader: to this clip's limit, or to the pool's.
    if (readers_.size() >= most_readers_) ++most_readers_;
    pool_->widen();
}

/// The reader that stands nearest before `chunk`, or else one that is sent there. It is no longer kept, so that one
/// which fails is not used again.
std::shared_ptr<ClipReader> StreamedClip::take_reader(std::int64_t chunk) const {
    const Frame wanted = frames_of(chunk).begin;
    const auto can_catch_up = [&](const ClipReader& reader) {
        return reader.position() <= wanted && wanted - reader.position() <= catch_up_chunks_ * chunk_frames();
    };
    std::shared_ptr<ClipReader> taken;
    for (const auto& kept : readers_) {
        const std::shared_ptr<ClipReader> reader = kept.lock();
        if (reader && can_catch_up(*reader) && (!taken || reader->position() > taken->position())) taken = reader;
    }
    if (!taken && readers_.size() >= most_readers_) taken = readers_.front().lock();
    pool_->drop(taken);
    std::erase_if(readers_, [&](const auto& kept) { return kept.expired() || kept.lock() == taken; });
    if (taken && can_catch_up(*taken)) return taken;
    if (!taken) taken = std::make_shared<ClipReader>(*source_);
    taken->seek(wanted);
    return taken;
}

}  // namespace mixdown::audio
