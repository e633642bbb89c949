#include "effects/effect_stream.h"

#include <algorithm>

#include "dsp/hop_stream.h"
#include "effects/chain.h"
#include "kernels/pcm.h"

namespace mixdown::effects {
namespace {

/// As for a decoded file, so that no sum of voices can overflow.
constexpr float kLoudestClipSample = 1024;

/// An effect that learns from the whole clip hears no more than this of an earlier effect's tail.
constexpr Seconds kStudiedTail{10};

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

/// The stages so far, and the effects that wait to become the next one.
struct StreamPlan {
    SampleRate rate;
    Frames frames;
    Frames most_studied;
    dsp::StreamFactory open;
    EffectList waiting;

    void close_chain() {
        if (waiting.empty()) return;
        frames += tail(waiting, rate);
        open = [input = std::move(open), list = std::move(waiting), at = rate]() -> std::unique_ptr<dsp::SoundStream> {
            auto chain = std::make_unique<ChainStream>(input(), list, at);
            if (!may_look_ahead(list)) return chain;
            return std::make_unique<BlockStream>(std::move(chain));
        };
        waiting.clear();
    }

    template <typename Settings>
    void add(const Settings& settings) {
        if constexpr (WholeClipEffect<Settings>) {
            close_chain();
            open = open_stage(settings, rate, std::min(frames, most_studied), std::move(open));
        } else {
            [[maybe_unused]] auto& added = std::get<Settings>(waiting.emplace_back(settings));
            // A clip is always made ahead of its playing.
            if constexpr (requires { added.realtime; }) added.realtime = false;
        }
    }
};

}  // namespace

std::unique_ptr<dsp::SoundStream> open_stream(const EffectList& list, SampleRate rate, Frames input_frames,
                                              dsp::StreamFactory open_input) {
    StreamPlan plan{rate, input_frames, input_frames + rate.frames(kStudiedTail), std::move(open_input), {}};
    for (const EffectSettings& settings : list) std::visit([&](const auto& kind) { plan.add(kind); }, settings);
    plan.close_chain();
    return plan.open();
}

}  // namespace mixdown::effects
