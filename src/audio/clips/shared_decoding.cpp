#include "audio/clips/shared_decoding.h"

#include <algorithm>
#include <deque>
#include <mutex>

#include "audio/clips/clip_store.h"

namespace mixdown::audio {
namespace {

constexpr Frames kSharedFrames = 16'384;

/// Planar, with kSharedFrames to a channel.
struct DecodedBlock {
    DecodedBlock(Decoder& decoder, int channels, Frame start)
        : samples(kSharedFrames * channels, {}), frames{start, start} {
        std::vector<float*> planes(channels);
        for (Frames count = 1; count > 0 && frames.size() < kSharedFrames; frames.end += count) {
            for (int channel = 0; channel < channels; ++channel)
                planes[channel] = &samples[channel * kSharedFrames + frames.size()];
            count = decoder.read(planes, kSharedFrames - frames.size());
        }
    }

    Buffer<float> samples;
    FrameRange frames;
    int readers = 1;  ///< That have taken it, under the queue's lock.
};

/// A FIFO cache of the blocks that some reader has yet to take.
struct BlockQueue {
    static constexpr std::size_t kMaxBlocks = 24;

    Sound sound;
    int readers = 0;
    std::mutex mutex;
    std::deque<std::shared_ptr<DecodedBlock>> blocks;
};

class SharingDecoder final : public Decoder {
public:
    explicit SharingDecoder(std::shared_ptr<BlockQueue> queue) : queue_(std::move(queue)) {}

    void seek(Frame frame) override { position_ = frame; }

    Frames read(Planes planes, Frames most) override {
        if (position_ >= queue_->sound.frames) return 0;
        const Frame start = position_ - position_ % kSharedFrames;
        if (!block_ || block_->frames.begin != start) block_ = take(start);
        const Frames count = std::clamp<Frames>(block_->frames.end - position_, 0, most);
        for (Frames channel = 0; channel < std::ssize(planes); ++channel)
            std::copy_n(&block_->samples[channel * kSharedFrames + position_ - start], count, planes[channel]);
        position_ += count;
        return count;
    }

private:
    std::shared_ptr<DecodedBlock> take(Frame start) {
        auto& blocks = queue_->blocks;
        std::unique_lock lock(queue_->mutex);
        const auto known = std::ranges::find(blocks, start, [](const auto& block) { return block->frames.begin; });
        if (known != blocks.end()) {
            std::shared_ptr<DecodedBlock> block = *known;
            if (++block->readers == queue_->readers) blocks.erase(known);
            return block;
        }
        lock.unlock();
        if (!inner_) inner_ = queue_->sound.decoder();
        if (decoded_ != start) inner_->seek(start);
        auto block = std::make_shared<DecodedBlock>(*inner_, queue_->sound.channels, start);
        decoded_ = block->frames.end;
        lock.lock();
        if (blocks.size() == BlockQueue::kMaxBlocks) blocks.pop_front();
        return blocks.emplace_back(std::move(block));
    }

    std::shared_ptr<BlockQueue> queue_;
    std::unique_ptr<Decoder> inner_;
    std::shared_ptr<DecodedBlock> block_;
    Frame decoded_ = 0;
    Frame position_ = 0;
};

Sound spooled(Sound sound, const std::shared_ptr<ScratchFile>& spool) {
    const std::int64_t start = spool->appended();
    const std::unique_ptr<Decoder> decoder = sound.decoder();
    std::vector<float> interleaved;
    for (Frame at = 0; at % kSharedFrames == 0;) {
        const DecodedBlock block(*decoder, sound.channels, at);
        if (block.frames.empty()) break;
        check_length(sound.name, at = block.frames.end, sound.rate);
        interleaved.clear();
        for (Frame frame = 0; frame < block.frames.size(); ++frame) {
            for (int channel = 0; channel < sound.channels; ++channel)
                interleaved.push_back(block.samples[channel * kSharedFrames + frame]);
        }
        spool->append(std::as_bytes(std::span(interleaved)));
    }
    Sound pcm = Sound::of_pcm({{spool, start, spool->appended() - start, sound.name}, {Encoding::f32, sound.channels}},
                              sound.rate);
    pcm.is_16_bit = sound.is_16_bit;
    pcm.warnings = decoder->warnings();
    return pcm;
}

}  // namespace

Sound with_shared_decoding(Sound sound, int readers, const std::shared_ptr<ScratchFile>& spool) {
    if (sound.pcm) return sound;
    if (!sound.frames) return spooled(std::move(sound), spool);
    const auto queue = std::make_shared<BlockQueue>();
    queue->sound = sound;
    queue->readers = readers;
    sound.decoder = [queue] { return std::make_unique<SharingDecoder>(queue); };
    return sound;
}

}  // namespace mixdown::audio
