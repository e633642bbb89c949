#include "audio/clips/streamed_clip.h"

#include <algorithm>

namespace mixdown::audio {
namespace {

/// Threads ask for neighbouring tiles out of order. A decoder this many chunks behind decodes its way there and leaves
/// those chunks in the cache, where a seek would be followed by another seek back.
constexpr std::int64_t kCatchUpChunks = 24;

/// So many voices can play different parts of one compressed file without a seek for each chunk.
constexpr std::size_t kReadersForAClip = 8;

/// A chunk is taken to be played out when one this far ahead of it is loaded. A wrong guess costs a plain file one
/// more read, but a compressed one a seek.
constexpr std::int64_t kPlainLag = 3;
constexpr std::int64_t kCompressedLag = kCatchUpChunks;
/// How many chunks before that are looked at, since threads do not finish with them in order.
constexpr std::int64_t kSpentChunks = 16;

}  // namespace

StreamedClip::StreamedClip(std::shared_ptr<const ClipSource> source, std::shared_ptr<Streaming> streaming)
    : Clip({source->sound().rate, source->channels(), source->sound().frames.value_or(0)}),
      source_(std::move(source)),
      streaming_(std::move(streaming)),
      pcm_format_(source_->pcm_format()),
      chunk_frames_(ChunkCache::kChunkBytes / pcm_format_.frame_bytes()),
      slots_(chunks_of({0, format().frames}).end) {}

StreamedClip::~StreamedClip() {
    streaming_->cache.release(slots_);
    for (const auto& reader : readers_) streaming_->readers.drop(reader.lock());
}

FrameRange StreamedClip::chunks_of(FrameRange frames) const noexcept {
    frames = frames.within({0, format().frames});
    if (frames.empty()) return {};
    return {frames.begin / chunk_frames_, (frames.end - 1) / chunk_frames_ + 1};
}

FrameRange StreamedClip::frames_of(std::int64_t chunk) const noexcept {
    return {chunk * chunk_frames_, std::min((chunk + 1) * chunk_frames_, format().frames)};
}

SampleMemory StreamedClip::memory_of(std::int64_t chunk) const noexcept {
    return {pcm_format_, frames_of(chunk).size(), slots_[chunk].memory()};
}

/// None of a compressed file that the cache can hold whole: it is likely to loop, and decoding is costly.
std::span<ChunkSlot> StreamedClip::spent_before(std::int64_t chunk) const noexcept {
    const bool plain = source_->sound().pcm.has_value();
    const std::int64_t end = chunk + 1 - (plain ? kPlainLag : kCompressedLag);
    if (end <= 0 || (!plain && streaming_->cache.could_hold(std::ssize(slots_)))) return {};
    return std::span(slots_).first(end).last(std::min(end, kSpentChunks));
}

mixer::SampleRun StreamedClip::run_at(Frame frame) const noexcept {
    const std::int64_t chunk = frame / chunk_frames_;
    return {frames_of(chunk), memory_of(chunk).samples()};
}

bool StreamedClip::try_pin(FrameRange frames) const noexcept {
    const FrameRange chunks = chunks_of(frames);
    for (std::int64_t chunk = chunks.begin; chunk < chunks.end; ++chunk) {
        if (slots_[chunk].try_pin()) continue;
        unpin_chunks({chunks.begin, chunk});
        return false;
    }
    return true;
}

void StreamedClip::unpin(FrameRange frames) const noexcept { unpin_chunks(chunks_of(frames)); }

void StreamedClip::unpin_chunks(FrameRange chunks) const noexcept {
    for (std::int64_t chunk = chunks.begin; chunk < chunks.end; ++chunk) slots_[chunk].unpin();
}

void StreamedClip::pin(FrameRange frames) const {
    const FrameRange chunks = chunks_of(frames);
    std::int64_t chunk = chunks.begin;
    try {
        for (; chunk < chunks.end; ++chunk) {
            if (slots_[chunk].try_pin()) continue;
            source_->sound().pcm ? pin_plain(chunk) : pin_compressed(chunk);
        }
    } catch (...) {
        unpin_chunks({chunks.begin, chunk});
        throw;
    }
}

/// Threads read different chunks at once.
void StreamedClip::pin_plain(std::int64_t chunk) const {
    ChunkSlot& slot = slots_[chunk];
    while (!slot.claim()) {
        slot.wait_while_loading();
        if (slot.try_pin()) return;
    }
    ClipReader reader(*source_);
    reader.seek(frames_of(chunk).begin);
    load(chunk, reader, true);
}

/// One thread at a time decodes a file, in order wherever it can.
void StreamedClip::pin_compressed(std::int64_t chunk) const {
    const std::lock_guard lock(decoding_);
    if (slots_[chunk].try_pin()) return;
    const std::shared_ptr<ClipReader> reader = take_reader(chunk);
    for (std::int64_t next = reader->position() / chunk_frames_; next <= chunk; ++next) {
        if (!slots_[next].claim()) continue;
        reader->seek(frames_of(next).begin);
        load(next, *reader, next == chunk);
    }
    if (reader->position() == format().frames) return;
    readers_.push_back(reader);
    streaming_->readers.keep(reader);
}

/// The reader that stands nearest before `chunk`, or else one that is sent there. It is no longer kept, so that one
/// which fails is not used again.
std::shared_ptr<ClipReader> StreamedClip::take_reader(std::int64_t chunk) const {
    const Frame wanted = frames_of(chunk).begin;
    const auto can_catch_up = [&](const ClipReader& reader) {
        return reader.position() <= wanted && wanted - reader.position() <= kCatchUpChunks * chunk_frames_;
    };
    std::shared_ptr<ClipReader> taken;
    for (const auto& kept : readers_) {
        const std::shared_ptr<ClipReader> reader = kept.lock();
        if (reader && can_catch_up(*reader) && (!taken || reader->position() > taken->position())) taken = reader;
    }
    if (!taken && readers_.size() >= kReadersForAClip) taken = readers_.front().lock();
    streaming_->readers.drop(taken);
    std::erase_if(readers_, [&](const auto& kept) { return kept.expired() || kept.lock() == taken; });
    if (taken && can_catch_up(*taken)) return taken;
    if (!taken) taken = std::make_shared<ClipReader>(*source_);
    taken->seek(wanted);
    return taken;
}

/// The chunk's slot has been claimed.
void StreamedClip::load(std::int64_t chunk, ClipReader& reader, bool pinned) const {
    ChunkSlot& slot = slots_[chunk];
    try {
        streaming_->cache.furnish(slot, spent_before(chunk));
        reader.fill(memory_of(chunk));
    } catch (...) {
        streaming_->cache.abandon(slot);
        throw;
    }
    slot.publish(pinned);
}

}  // namespace mixdown::audio
