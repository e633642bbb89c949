#include "audio/prepare/recipe.h"

#include <algorithm>

#include "effects/chain.h"
#include "effects/effect_stream.h"

namespace mixdown::audio {
namespace {

using Stream = std::unique_ptr<dsp::SoundStream>;

/// The dry sound's segments, end to end, and then silence.
class SplicedStream final : public dsp::SoundStream {
public:
    SplicedStream(const ClipPairs& dry, const TimeMap& time) : SoundStream(channels_of(dry)), dry_(dry), time_(time) {}

    void read(AudioBlock to) override {
        time_.for_each_run({position_, position_ + to.frames}, [&](FrameRange run, Frame at) {
            for (int pair = 0; pair < to.pairs(); ++pair) {
                const StereoBlock piece = to.pair(pair).part(at - position_, run.size());
                dry_[pair]->pin(run);
                mixer::read(*dry_[pair], run, piece.left, piece.right);
                dry_[pair]->unpin(run);
            }
        });
        const Frames sounding = std::clamp<Frames>(time_.spliced_frames() - position_, 0, to.frames);
        to.part(sounding, to.frames - sounding).clear();
        position_ += to.frames;
    }

private:
    const ClipPairs& dry_;
    const TimeMap& time_;
    Frame position_ = 0;
};

class FadeStream final : public dsp::SoundStream {
public:
    FadeStream(Stream input, const dsp::Ramp& gain, const TimeMap& time)
        : SoundStream(input->channels()), input_(std::move(input)), gain_(gain), time_(time) {}

    void read(AudioBlock to) override {
        input_->read(to);
        time_.for_each_run({position_, position_ + to.frames}, [&](FrameRange run, Frame at) {
            const FrameRange moving = run.within({gain_.origin, gain_.end()});
            for (Frame frame = moving.begin; frame < moving.end; ++frame) {
                const auto gain = static_cast<float>(gain_.at(frame));
                for (float* plane : to.used()) plane[at - position_ + frame - run.begin] *= gain;
            }
        });
        position_ += to.frames;
    }

private:
    Stream input_;
    dsp::Ramp gain_;
    const TimeMap& time_;
    Frame position_ = 0;
};

/// Toward the loop's end, crosses over to the frames that precede its start. Where the two are equal, as they are once
/// linear effects have settled, that changes nothing; it is for what moves, such as a chorus. Any frames that follow
/// the loop start with the offset that this has left, and fade it out.
class SeamStream final : public dsp::SoundStream {
public:
    SeamStream(Stream input, FrameRange loop, SampleRate rate)
        : SoundStream(input->channels()),
          input_(std::move(input)),
          loop_(loop),
          reach_(std::min(seam_frames(rate, loop), loop.begin)),
          before_start_(channels(), reach_) {}

    void read(AudioBlock to) override {
        input_->read(to);
        const AudioBlock saved = before_start_.block();
        const auto share = [&](Frames frames) { return static_cast<float>(frames) / static_cast<float>(reach_); };
        for_each_sample(loop_.begin - reach_, to,
                        [&](float& sample, int channel, Frames into) { saved.planes[channel][into] = sample; });
        for_each_sample(loop_.end - reach_, to, [&](float& sample, int channel, Frames into) {
            offsets_[channel] = share(into + 1) * (saved.planes[channel][into] - sample);
            sample += offsets_[channel];
        });
        for_each_sample(loop_.end, to, [&](float& sample, int channel, Frames into) {
            sample += share(reach_ - into) * offsets_[channel];
        });
        position_ += to.frames;
    }

private:
    /// Visits what `block` holds of the `reach_` frames from `first`.
    template <typename Visit>
    void for_each_sample(Frame first, const AudioBlock& block, const Visit& visit) const {
        const FrameRange near = FrameRange{first, first + reach_}.within({position_, position_ + block.frames});
        for (int channel = 0; channel < channels(); ++channel) {
            for (Frame frame = near.begin; frame < near.end; ++frame) {
                visit(block.planes[channel][frame - position_], channel, frame - first);
            }
        }
    }

    Stream input_;
    FrameRange loop_;
    Frames reach_;
    AudioBuffer before_start_;
    std::array<float, kMaxMixChannels> offsets_{};
    Frame position_ = 0;
};

/// Opens one stage. Its input is a factory, since an effect may need a first pass over it.
struct StageOpener {
    const dsp::StreamFactory& input;
    const TimeMap& time;
    SampleRate rate;

    Stream operator()(const stage::Fade& fade) const { return std::make_unique<FadeStream>(input(), fade.gain, time); }
    Stream operator()(const stage::Effects& chain) const {
        return effects::open_stream(chain.list, rate, time.spliced_frames(), input);
    }
    Stream operator()(const stage::Tempo& tempo) const {
        return stretch(input(), {tempo.method, time.scale().from, time.scale().to, tempo.transpose}, rate);
    }
    Stream operator()(const stage::LoopSeam& seam) const {
        return std::make_unique<SeamStream>(input(), seam.played, rate);
    }
};

}  // namespace

int Recipe::channels(const ClipPairs& dry) const {
    const bool widens = std::ranges::any_of(stages, [](const RecipeStage& one) {
        const auto* chain = std::get_if<stage::Effects>(&one);
        return chain != nullptr && effects::widens(chain->list);
    });
    return std::max(channels_of(dry), widens ? 2 : 1);
}

std::int64_t Recipe::state_bytes(const ClipPairs& dry) const {
    // A stretcher holds some tenths of a second, and their spectra.
    const std::int64_t second =
        std::int64_t{dry.front()->format().rate.hz} * channels_of(dry) * std::int64_t{sizeof(float)};
    std::int64_t bytes = 0;
    for (const RecipeStage& one : stages) {
        if (std::holds_alternative<stage::Tempo>(one)) bytes += 3 * second;
        if (const auto* chain = std::get_if<stage::Effects>(&one))
            bytes +=
                effects::state_bytes(chain->list, dry.front()->format().rate, Layout::of(channels_of(dry)).mixed());
    }
    return bytes;
}

double Recipe::effort() const {
    double passes = 1;
    for (const RecipeStage& one : stages) {
        if (const auto* chain = std::get_if<stage::Effects>(&one))
            passes += static_cast<double>(chain->list.size() - 1) / 4;
        if (std::holds_alternative<stage::Tempo>(one)) passes += 1;
    }
    return passes;
}

Frames seam_frames(SampleRate rate, FrameRange loop) { return std::min(rate.milliseconds(10), loop.size() / 2); }

Stream open_recipe(const ClipPairs& dry, const Recipe& recipe) {
    dsp::StreamFactory open = [&] { return std::make_unique<SplicedStream>(dry, recipe.time); };
    for (const RecipeStage& next : recipe.stages) {
        open = [&, input = std::move(open)] {
            return std::visit(StageOpener{input, recipe.time, dry.front()->format().rate}, next);
        };
    }
    return open();
}

}  // namespace mixdown::audio
