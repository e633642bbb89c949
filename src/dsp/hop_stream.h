// What the streams that work on overlapping windows share: a view of their input, and output that comes in hops.
#pragma once

#include <memory>

#include "dsp/sound_stream.h"

namespace mixdown::dsp {

/// The part of a stream that is near the furthest frame asked for. Silence comes before frame 0, and the samples are
/// confined as kernels::confine_samples() says.
class SlidingInput {
public:
    /// No range will begin more than `reach` before the furthest end so far, or before -reach.
    SlidingInput(std::unique_ptr<SoundStream> stream, Frames reach);

    [[nodiscard]] int channels() const { return stream_->channels(); }

    /// Only to be read, and valid until a range that ends later than any before is asked for.
    [[nodiscard]] AudioBlock at(FrameRange range);

private:
    std::unique_ptr<SoundStream> stream_;
    Frames reach_;
    AudioBuffer samples_;
    FrameRange held_;
};

/// A stream that makes its sound in hops of its own choosing, so that the reader's blocks cannot change a bit.
class HopStream : public SoundStream {
public:
    using SoundStream::SoundStream;

    void read(AudioBlock to) final;

private:
    /// The frames that come next, which stay valid until the next call. There may be none.
    virtual AudioBlock next_hop() = 0;

    AudioBlock unread_;
};

}  // namespace mixdown::dsp
