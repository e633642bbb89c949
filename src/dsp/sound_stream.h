// Sound that is made in order, a block at a time: the stages of a prepared clip.
#pragma once

#include <memory>

#include "base/audio_block.h"

namespace mixdown::dsp {

/// How its frames are cut into blocks changes no bit.
class SoundStream {
public:
    explicit SoundStream(int channels) : channels_(channels) {}
    SoundStream(const SoundStream&) = delete;
    SoundStream& operator=(const SoundStream&) = delete;
    virtual ~SoundStream() = default;

    [[nodiscard]] int channels() const { return channels_; }

    /// Fills all of `to`, which has channels() planes, with the next frames. Zeros follow the sound's end. It may write
    /// up to kOverrun values too many.
    virtual void read(AudioBlock to) = 0;

private:
    int channels_;
};

}  // namespace mixdown::dsp
