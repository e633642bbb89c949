#include "effects/effect_stream.h"

#include <algorithm>

#include "dsp/hop_stream.h"
#include "effects/chain.h"
#include "kernels/pcm.h"

namespace mixdown::effects {
namespace {

/// As for a decoded file, so that no sum of voices can overflow.
constexpr float kLoudestClipSample = 1024;

class ChainStream final : public dsp::SoundStream {
public:
    ChainStream(std::unique_ptr<SoundStream> input, const EffectList& list, SampleRate rate)
        : SoundStream(std::max(input->channels(), widens(list) ? 2 : 1)),
          input_(std::move(input)),
          chain_(list, rate, Layout::of(channels()).mixed(), {}, kLongestLookahead) {}

    void read(AudioBlock to) override {
        AudioBlock block = to;
        to.channels = input_->channels();
        input_->read(to);
        // Effects work in stereo, even where only the left side is kept.
        if (channels() == 1) {
            if (spare_side_.size() < to.frames) spare_side_ = Buffer<float>(to.frames);
            block = AudioBlock::of({to.planes[0], spare_side_.data(), to.frames});
        }
        if (to.channels == 1) std::copy_n(block.planes[0], block.frames, block.planes[1]);
        chain_.process(block, position_);
        for (float* plane : block.used()) kernels::bound(plane, block.frames, kLoudestClipSample);
        position_ += to.frames;
    }

private:
    std::unique_ptr<SoundStream> input_;
    Chain chain_;
    Buffer<float> spare_side_;
    Frame position_ = 0;
};

/// Reads its input in whole blocks of the look-ahead, so that a reader's blocks cannot change a convolution's rounding.
class BlockStream final : public dsp::HopStream {
public:
    explicit BlockStream(std::unique_ptr<SoundStream> input)
        : HopStream(input->channels()), input_(std::move(input)), block_(channels(), kLongestLookahead) {}

private:
    AudioBlock next_hop() override {
        input_->read(block_.block());
        return block_.block();
    }

    std::unique_ptr<SoundStream> input_;
    AudioBuffer block_;
};

}  // namespace

std::unique_ptr<dsp::SoundStream> open_stream(EffectList list, SampleRate rate,
                                              std::unique_ptr<dsp::SoundStream> input) {
    // A clip is always made ahead of its playing.
    for (EffectSettings& settings : list) {
        if (auto* convolution = std::get_if<ConvolutionSettings>(&settings)) convolution->realtime = false;
    }
    auto chain = std::make_unique<ChainStream>(std::move(input), list, rate);
    if (!may_look_ahead(list)) return chain;
    return std::make_unique<BlockStream>(std::move(chain));
}

}  // namespace mixdown::effects
