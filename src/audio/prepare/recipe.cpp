#include "audio/prepare/recipe.h"
#include "effects/effect_stream.h"

#include <algorithm>

namespace mixdown::audio {
namespace {

using Stream = std::unique_ptr<dsp::SoundStream>;

class ExcerptStream final : public dsp::SoundStream {
public:
    ExcerptStream(const mixer::Clip& dry, const Recipe& recipe)
        : SoundStream(recipe.surround.empty() ? dry.format().channels
                                              : 2 + 2 * static_cast<int>(recipe.surround.size())),
          dry_(dry),
          recipe_(recipe) {}

    void read(AudioBlock to) override {
        const FrameRange frames{position_, position_ + to.frames};
        const Frame end = std::clamp(recipe_.excerpt.frames, frames.begin, frames.end);
        while (position_ < end) {
            FrameRange run = recipe_.excerpt.run_at(position_);
            run.end = std::min(run.end, run.begin + end - position_);
            for (int pair = 0; pair < to.pairs(); ++pair) {
                const mixer::Clip& clip = pair == 0 ? dry_ : *recipe_.surround[pair - 1];
                const StereoBlock piece = to.pair(pair).part(position_ - frames.begin, run.size());
                clip.pin(run);
                mixer::read(clip, run, piece.left, piece.right);
                clip.unpin(run);
            }
            for (const dsp::Ramp& ramp : recipe_.fades) fade(ramp, run, to.part(position_ - frames.begin, run.size()));
            position_ += run.size();
        }
        to.part(end - frames.begin, frames.end - end).clear();
        position_ = frames.end;
    }

private:
    static void fade(const dsp::Ramp& ramp, FrameRange frames, const AudioBlock& block) {
        const FrameRange moving = frames.within({ramp.origin, ramp.end()});
        for (Frame frame = moving.begin; frame < moving.end; ++frame) {
            const auto gain = static_cast<float>(ramp.at(frame));
            for (float* plane : block.used()) plane[frame - frames.begin] *= gain;
        }
    }

    const mixer::Clip& dry_;
    const Recipe& recipe_;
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
    std::array<float, kMostChannels> offsets_{};
    Frame position_ = 0;
};

}  // namespace

FrameRange Excerpt::run_at(Frame index) const {
    // The wraps that play has passed by `index`, of those that come before `looping` is over.
    const Frame last = first + std::min(index, looping - 1);
    const std::int64_t wraps = looping > 0 && last >= loop.end ? (last - loop.begin) / loop.size() : 0;
    const Frame begin = first + index - wraps * loop.size();
    const bool wraps_again = begin < loop.end && index + loop.end - begin < looping;
    return {begin, wraps_again ? loop.end : begin + frames - index};
}

mixer::ClipFormat Recipe::format(const mixer::ClipFormat& dry) const {
    return {dry.rate, effects::widens(effects) ? 2 : dry.channels, frames()};
}

Frame Recipe::stretched(Frame frame) const {
    return stretch ? static_cast<Frame>((2 * Int128{frame} * stretch->to + stretch->from) / (Int128{2} * stretch->from))
                   : frame;
}

Frame Recipe::dry_frame(Frame frame) const {
    return excerpt.run_at(std::min(math::nearest(static_cast<double>(frame) * tempo()), excerpt.frames)).begin;
}

Frames seam_frames(SampleRate rate, FrameRange loop) { return std::min(rate.milliseconds(10), loop.size() / 2); }

Stream open_recipe(const mixer::Clip& dry, const Recipe& recipe) {
    const SampleRate rate = dry.format().rate;
    const dsp::StreamFactory open_excerpt = [&dry, &recipe] { return std::make_unique<ExcerptStream>(dry, recipe); };
    Stream stream = recipe.effects.empty()
                        ? open_excerpt()
                        : effects::open_stream(recipe.effects, rate, recipe.excerpt.frames, open_excerpt);
    if (recipe.stretch) stream = stretch(std::move(stream), *recipe.stretch, rate);
    if (recipe.seam) stream = std::make_unique<SeamStream>(std::move(stream), *recipe.seam, rate);
    return stream;
}

}  // namespace mixdown::audio
