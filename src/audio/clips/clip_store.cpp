#include "audio/clips/clip_store.h"

#include "base/errors.h"
#include "base/limits.h"

namespace mixdown::audio {
namespace {

class HeldClip final : public mixer::Clip {
public:
    HeldClip(SampleRate rate, SampleMemory memory, SampleArena& arena, FunctionRef<void(const SampleMemory&)> fill)
        : Clip({rate, memory.format.channels, memory.frames}), owned_(arena.take(memory.size())) {
        memory.start = owned_.get();
        fill(memory);
        run_ = {{0, memory.frames}, memory.samples()};
    }

    [[nodiscard]] mixer::SampleRun run_at(Frame /*frame*/) const noexcept override { return run_; }

private:
    std::shared_ptr<std::byte> owned_;
    mixer::SampleRun run_;
};

}  // namespace

std::shared_ptr<const ClipSource> spool_source(const std::shared_ptr<ScratchFile>& spool, const std::string& name,
                                               PcmFormat format, SampleRate rate, Producer produce) {
    const std::int64_t start = spool->appended();
    const PcmEncoder encoder(format);
    StereoBuffer samples(kProducedFrames);
    std::vector<std::byte> bytes(format.bytes(kProducedFrames));
    Frames total = 0;
    for (Frames count = kProducedFrames; count == kProducedFrames; total += count) {
        StereoBlock block = samples.block();
        count = block.frames = produce(block);
        check_length(name, total + count, rate);
        if (format.channels == 1) block.right = block.left;
        spool->append(encoder.encode(block, total, bytes));
    }
    const Bytes spooled{spool, start, spool->appended() - start, name};
    return std::make_shared<const ClipSource>(Sound::of_pcm({spooled, format}, rate), Downmix{});
}

std::shared_ptr<const mixer::Clip> hold_source(SampleArena& arena, const ClipSource& source) {
    const SampleMemory shape{source.pcm_format(), source.sound().frames.value_or(0)};
    const auto fill = [&](const SampleMemory& memory) { ClipReader(source).fill(memory); };
    return std::make_shared<const HeldClip>(source.sound().rate, shape, arena, fill);
}

void check_length(const std::string& name, Frames frames, SampleRate rate) {
    if (frames > limits::kSeconds * rate.hz) throw InputError(about(name, "is longer than the limit of 100 hours"));
}

Frames ClipProducer::read(StereoBlock to) {
    const FrameRange frames{position_, std::min(position_ + to.frames, clip_.format().frames)};
    clip_.pin(frames);
    mixer::read(clip_, frames, to.left, to.right);
    clip_.unpin(frames);
    position_ = frames.end;
    return frames.size();
}

}  // namespace mixdown::audio
