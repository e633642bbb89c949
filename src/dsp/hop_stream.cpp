#include "dsp/hop_stream.h"

#include "kernels/spectral.h"

namespace mixdown::dsp {
namespace {

constexpr Frames kSlidingPiece = 4096;

}  // namespace

SlidingInput::SlidingInput(std::unique_ptr<SoundStream> stream, Frames reach)
    : stream_(std::move(stream)),
      reach_(reach + kSlidingPiece),
      samples_(stream_->channels(), 2 * reach_ + kSlidingPiece),
      held_{-reach_, 0} {}

AudioBlock SlidingInput::at(FrameRange range) {
    const AudioBlock all = samples_.block();
    while (held_.end < range.end) {
        if (held_.size() > 2 * reach_) {
            all.part(0, reach_).copy_from(all.part(held_.size() - reach_, reach_));
            held_.begin = held_.end - reach_;
        }
        const AudioBlock piece = all.part(held_.size(), kSlidingPiece);
        stream_->read(piece);
        for (float* plane : piece.used()) kernels::confine_samples(plane, piece.frames);
        held_.end += piece.frames;
    }
    MIXDOWN_EXPECTS(range.begin >= held_.begin);
    return all.part(range.begin - held_.begin, range.size());
}

void HopStream::read(AudioBlock to) {
    for (Frame done = 0; done < to.frames;) {
        while (unread_.frames == 0) unread_ = next_hop();
        const Frames count = std::min(to.frames - done, unread_.frames);
        to.part(done, count).copy_from(unread_);
        unread_ = unread_.part(count, unread_.frames - count);
        done += count;
    }
}

}  // namespace mixdown::dsp
