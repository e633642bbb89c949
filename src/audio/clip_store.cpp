#include "audio/clip_store.h"

#include "base/errors.h"
#include "base/limits.h"

namespace mixdown::audio {
namespace {

class ShortClip final : public mixer::Clip {
public:
    explicit ShortClip(const Track& track, Frames frames)
        : Clip({track.sound().rate, track.channels(), frames}),
          layout_(track.layout()),
          samples_((frames + kOverrun) * track.channels(), {}) {
        ClipReader(track).read_exactly({samples_.data()}, frames);
        std::fill_n(&samples_[frames * track.channels()], kOverrun * track.channels(), std::int16_t{0});
    }

    [[nodiscard]] mixer::SampleRun run_at(Frame /*frame*/) const noexcept override {
        return {{0, format().frames}, {layout_, samples_.data()}};
    }

private:
    kernels::Layout layout_;
    Buffer<std::int16_t> samples_;
};

}  // namespace

std::shared_ptr<const Track> spool_track(const std::shared_ptr<Spool>& spool, const std::string& name, PcmFormat format,
                                         SampleRate rate, Producer produce) {
    const std::int64_t start = spool->appended();
    const Encoder encoder(format);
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
    return std::make_shared<const Track>(Sound::of_pcm({spooled, format}, rate), Fold{});
}

std::shared_ptr<const mixer::Clip> hold_track(const Track& track) {
    const Frames frames = track.sound().frames.value_or(0);
    if (track.is_16_bit()) return std::make_shared<const ShortClip>(track, frames);
    Buffer<float> left(frames, {});
    Buffer<float> right(track.channels() == 2 ? frames : 0, {});
    ClipReader(track).read_exactly({left.data(), right.data()}, frames);
    return std::make_shared<const mixer::FloatClip>(track.sound().rate, std::move(left), std::move(right));
}

void check_length(const std::string& name, Frames frames, SampleRate rate) {
    if (frames > limits::kSeconds * rate.hz) throw InputError(about(name, "is longer than the limit of 24 hours"));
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
