#include "audio/clips/chunked_clip.h"

#include <algorithm>

namespace mixdown::audio {
namespace {

/// How many chunks before the lag are looked at for reuse, since threads do not finish with them in order.
constexpr std::int64_t kSpentChunks = 16;

}  // namespace

ChunkedClip::ChunkedClip(SampleRate rate, PcmFormat pcm, Frames frames, std::shared_ptr<ChunkCache> cache)
    : Clip({rate, pcm.channels, frames}),
      cache_(std::move(cache)),
      pcm_(pcm),
      chunk_frames_(ChunkCache::kChunkBytes / pcm.frame_bytes()),
      slots_(chunks_of({0, frames}).end) {}

ChunkedClip::~ChunkedClip() { cache_->release(slots_); }

FrameRange ChunkedClip::chunks_of(FrameRange frames) const noexcept {
    frames = frames.within({0, format().frames});
    if (frames.empty()) return {};
    return {frames.begin / chunk_frames_, (frames.end - 1) / chunk_frames_ + 1};
}

FrameRange ChunkedClip::frames_of(std::int64_t chunk) const noexcept {
    return {chunk * chunk_frames_, std::min((chunk + 1) * chunk_frames_, format().frames)};
}

SampleMemory ChunkedClip::memory_of(std::int64_t chunk) const noexcept {
    return {pcm_, frames_of(chunk).size(), slots_[chunk].memory()};
}

mixer::SampleRun ChunkedClip::run_at(Frame frame) const noexcept {
    const std::int64_t chunk = frame / chunk_frames_;
    return {frames_of(chunk), memory_of(chunk).samples()};
}

bool ChunkedClip::try_pin(FrameRange frames) const noexcept {
    const FrameRange chunks = chunks_of(frames);
    for (std::int64_t chunk = chunks.begin; chunk < chunks.end; ++chunk) {
        if (slots_[chunk].try_pin()) continue;
        unpin_chunks({chunks.begin, chunk});
        return false;
    }
    return true;
}

void ChunkedClip::unpin(FrameRange frames) const noexcept { unpin_chunks(chunks_of(frames)); }

void ChunkedClip::unpin_chunks(FrameRange chunks) const noexcept {
    for (std::int64_t chunk = chunks.begin; chunk < chunks.end; ++chunk) slots_[chunk].unpin();
}

void ChunkedClip::pin(FrameRange frames) const {
    const FrameRange chunks = chunks_of(frames);
    std::int64_t chunk = chunks.begin;
    try {
        for (; chunk < chunks.end; ++chunk) {
            if (!slots_[chunk].try_pin()) pin_absent(chunk);
        }
    } catch (...) {
        unpin_chunks({chunks.begin, chunk});
        throw;
    }
}

void ChunkedClip::pin_by_itself(std::int64_t chunk, Fill fill) const {
    while (!slots_[chunk].claim()) {
        slots_[chunk].wait_while_loading();
        if (slots_[chunk].try_pin()) return;
    }
    load(chunk, kUsualLag, true, fill);
}

void ChunkedClip::load(std::int64_t chunk, std::int64_t lag, bool pinned, Fill fill) const {
    const std::int64_t behind = std::max<std::int64_t>(chunk + 1 - lag, 0);
    try {
        cache_->assign_memory(slots_[chunk], std::span(slots_).first(behind).last(std::min(behind, kSpentChunks)));
        fill(memory_of(chunk));
    } catch (...) {
        cache_->abandon(slots_[chunk]);
        throw;
    }
    slots_[chunk].publish(pinned);
}

}  // namespace mixdown::audio
