#include "audio/prepare/leveler.h"

#include <algorithm>

#include "dsp/ramp.h"
#include "kernels/mix.h"
#include "mastering/loudness_meter.h"

namespace mixdown::audio {
namespace {

constexpr Seconds kRideMove{0.1};
constexpr Seconds kRideLead{0.02};

class RideStream final : public dsp::SoundStream {
public:
    RideStream(std::unique_ptr<SoundStream> input, std::shared_ptr<const GainRide> ride, Frame first, SampleRate rate)
        : SoundStream(input->channels()),
          input_(std::move(input)),
          ride_(std::move(ride)),
          move_(rate.frames(kRideMove)),
          lead_(rate.frames(kRideLead)),
          position_(first) {}

    void read(AudioBlock to) override {
        input_->read(to);
        const GainRide& ride = *ride_;
        const auto move_start = [&](const PhraseGain& phrase) { return phrase.frames.begin - lead_ - move_; };
        for (Frame done = 0; done < to.frames;) {
            const Frame now = position_ + done;
            const auto next = std::ranges::upper_bound(ride.begin() + 1, ride.end(), now, {}, move_start);
            const auto present = std::prev(next);
            const PhraseGain& former = present == ride.begin() ? *present : *std::prev(present);
            const auto gain = dsp::Ramp::over({move_start(*present), move_start(*present) + move_}, former.gain.gain(),
                                              present->gain.gain(), dsp::Shape::smooth);
            const Frame end = gain.moves_at(now) ? gain.end() : next == ride.end() ? kNever : move_start(*next);
            const AudioBlock piece = to.part(done, std::min(end - now, to.frames - done));
            for (float* plane : piece.used()) {
                if (!gain.moves_at(now)) kernels::scale(std::span(plane, piece.frames), static_cast<float>(gain.to));
                for (Frame at = 0; at < piece.frames && gain.moves_at(now); ++at)
                    plane[at] *= static_cast<float>(gain.at(now + at));
            }
            done += piece.frames;
        }
        position_ += to.frames;
    }

private:
    std::unique_ptr<SoundStream> input_;
    std::shared_ptr<const GainRide> ride_;
    Frames move_;
    Frames lead_;
    Frame position_;
};

}  // namespace

GainRide ride_phrases(const std::vector<Phrase>& phrases, Decibels range, SampleRate rate) {
    double energy = 0;
    Frames frames = 0;
    for (const Phrase& phrase : phrases) {
        energy += phrase.energy;
        frames += phrase.frames.size();
    }
    GainRide ride;
    for (const Phrase& phrase : phrases) {
        const double mean = energy / static_cast<double>(frames);
        if (phrase.energy <= 0 || is_breath(phrase, mean, rate)) continue;
        const double share = phrase.power() / mean;
        ride.push_back({phrase.frames, {std::clamp(-10 * math::log10(share), -range.value, range.value)}});
    }
    return ride;
}

void measure_phrases(std::vector<Phrase>& phrases, dsp::SoundStream& sound, SampleRate rate) {
    mastering::LoudnessMeter meter(rate, Layout::of(sound.channels()));
    AudioBuffer samples(sound.channels(), meter.step());
    for (Phrase& phrase : phrases) {
        const FrameRange steps{phrase.frames.begin / meter.step(), (phrase.frames.end - 1) / meter.step() + 1};
        while (std::ssize(meter.powers()) < steps.end) {
            sound.read(samples.block());
            meter.add(samples.block());
        }
        phrase.energy = 0;
        for (const double power : meter.powers().subspan(steps.begin, steps.size()))
            phrase.energy += power * static_cast<double>(meter.step());
    }
}

std::unique_ptr<dsp::SoundStream> apply_ride(std::unique_ptr<dsp::SoundStream> input,
                                             std::shared_ptr<const GainRide> ride, Frame first, SampleRate rate) {
    if (ride->empty()) return input;
    return std::make_unique<RideStream>(std::move(input), std::move(ride), first, rate);
}

}  // namespace mixdown::audio
