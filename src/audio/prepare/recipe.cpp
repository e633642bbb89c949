#include "audio/prepare/recipe.h"

#include <algorithm>

#include "dsp/denoise.h"
#include "effects/chain.h"
#include "effects/effect_stream.h"

namespace mixdown::audio {
namespace {

using Stream = std::unique_ptr<dsp::SoundStream>;

class FadeStream final : public dsp::SoundStream {
public:
    FadeStream(Stream input, const stage::Fade& fade, const TimeMap& time, Frame first)
        : SoundStream(input->channels()),
          input_(std::move(input)),
          gain_(fade.gain),
          in_file_(fade.in_file),
          time_(time),
          position_(first) {}

    void read(AudioBlock to) override {
        input_->read(to);
        time_.for_each_run({position_, position_ + to.frames}, [&](FrameRange run, Frame at) {
            if (!in_file_) run = {at, at + run.size()};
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
    bool in_file_;
    const TimeMap& time_;
    Frame position_;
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

/// Whether it leaves the phrases' levels as they stand to each other.
bool keeps_levels(const RecipeStage& one) {
    const auto* chain = std::get_if<stage::Effects>(&one);
    if (chain == nullptr) return !std::holds_alternative<stage::Leveler>(one);
    return std::ranges::all_of(chain->list,
                               [](const auto& effect) { return std::holds_alternative<effects::EqSettings>(effect); });
}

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
        if (std::holds_alternative<stage::Denoise>(one)) bytes += second / 2;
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
        if (std::holds_alternative<stage::Tempo>(one) || std::holds_alternative<stage::Denoise>(one)) passes += 1;
    }
    return passes;
}

bool Recipe::seeks(const ClipPairs& dry) const {
    return dry.size() == 1 && std::ranges::all_of(stages, [](const RecipeStage& one) {
               return std::holds_alternative<stage::Fade>(one) || std::holds_alternative<stage::Leveler>(one);
           });
}

bool Recipe::can_guide() const {
    const auto* tempo = stages.empty() ? nullptr : std::get_if<stage::Tempo>(&stages.back());
    return tempo != nullptr && tempo->method == StretchMethod::speech && tempo->transpose == 1;
}

Frames seam_frames(SampleRate rate, FrameRange loop) { return std::min(rate.milliseconds(10), loop.size() / 2); }

Stream RecipeRunner::open_stages(std::size_t count, Frame first) {
    const TimeMap& time = recipe_.time;
    Stream stream = std::make_unique<SplicedStream>(dry_, time, recipe_.drift, first);
    for (std::size_t index = 0; index < count; ++index) {
        const RecipeStage& next = recipe_.stages[index];
        if (const auto* fade = std::get_if<stage::Fade>(&next)) {
            stream = std::make_unique<FadeStream>(std::move(stream), *fade, time, first);
        } else if (std::holds_alternative<stage::Leveler>(next)) {
            stream = apply_ride(std::move(stream), ride_of(index), first, rate());
        } else if (const auto* tempo = std::get_if<stage::Tempo>(&next)) {
            stream = at_tempo(*tempo, std::move(stream));
        } else if (const auto* seam = std::get_if<stage::LoopSeam>(&next)) {
            stream = std::make_unique<SeamStream>(std::move(stream), seam->played, rate());
        } else {
            stream = through_effects(index, std::move(stream), time);
        }
    }
    return stream;
}

Stream RecipeRunner::at_tempo(const stage::Tempo& tempo, Stream input) {
    const TimeScale scale = recipe_.time.scale();
    if (!tempo.guide) return stretch(std::move(input), {tempo.method, scale.from, scale.to, tempo.transpose}, rate());
    const Recipe& theirs = *tempo.guide->recipe;
    if (!guide_) guide_ = std::make_unique<RecipeRunner>(tempo.guide->dry, theirs);
    auto leader =
        std::make_unique<Wsola>(guide_->open_stages(theirs.stages.size() - 1, 0), theirs.time.scale(), guide_->rate());
    return std::make_unique<GuidedWsola>(std::move(input), rate(), std::move(leader), tempo.guide->entry);
}

Stream RecipeRunner::open_reel(const TimeMap& reel, std::size_t stages) {
    Stream stream = std::make_unique<SplicedStream>(dry_, reel, ClockDrift{}, 0);
    for (std::size_t index = 0; index < stages; ++index) stream = through_effects(index, std::move(stream), reel);
    return stream;
}

Stream RecipeRunner::through_effects(std::size_t index, Stream input, const TimeMap& time) {
    const RecipeStage& next = recipe_.stages[index];
    if (const auto* chain = std::get_if<stage::Effects>(&next))
        return effects::open_stream(chain->list, rate(), std::move(input));
    const auto* denoise = std::get_if<stage::Denoise>(&next);
    if (denoise == nullptr) return input;
    const auto noise_at = [noise = noise_before(index), &time](Frame spliced) -> const dsp::NoiseSpectra& {
        Frame file = 0;
        const Frame held = std::max<Frame>(std::min(spliced, time.spliced_frames() - 1), 0);
        time.for_each_run({held, held + 1}, [&](FrameRange run, Frame /*at*/) { file = run.begin; });
        return noise->spectra[noise->tones.tone_at(file)];
    };
    return dsp::denoise(std::move(input), noise_at, denoise->reduction, rate());
}

std::shared_ptr<const RecipeRunner::LearnedNoise> RecipeRunner::noise_before(std::size_t index) {
    if (const auto known = noises_.find(index); known != noises_.end()) return known->second;
    LearnedNoise noise{RoomTones(recipe_.analysis->speech())};
    for (const Spans& excerpts : noise.tones.excerpts()) {
        const TimeMap reel(excerpts, 0);
        noise.spectra.push_back(dsp::learn_noise_floor(open_reel(reel, index), reel.spliced_frames(), rate()));
    }
    return noises_[index] = std::make_shared<const LearnedNoise>(std::move(noise));
}

const Spans& RecipeRunner::own_speech() {
    if (!own_speech_) own_speech_ = audio::own_speech(recipe_.analysis->speech(), recipe_.neighbours);
    return *own_speech_;
}

std::shared_ptr<const GainRide> RecipeRunner::ride_of(std::size_t index) {
    if (const auto known = rides_.find(index); known != rides_.end()) return known->second;
    std::vector<Phrase> phrases = phrases_in(recipe_.analysis->speech(), own_speech(), recipe_.time, recipe_.drift);
    if (!std::ranges::all_of(std::span(recipe_.stages).first(index), keeps_levels))
        measure_phrases(phrases, *open_stages(index, 0), rate());
    const Decibels range = std::get<stage::Leveler>(recipe_.stages[index]).range;
    return rides_[index] = std::make_shared<const GainRide>(ride_phrases(phrases, range, rate()));
}

std::shared_ptr<const GainRide> RecipeRunner::first_ride() {
    const auto leveler = std::ranges::find_if(
        recipe_.stages, [](const RecipeStage& one) { return std::holds_alternative<stage::Leveler>(one); });
    return leveler == recipe_.stages.end() ? nullptr : ride_of(leveler - recipe_.stages.begin());
}

}  // namespace mixdown::audio
