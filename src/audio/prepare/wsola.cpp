#include "audio/prepare/wsola.h"

#include <cmath>

#include "dsp/stft.h"
#include "kernels/correlation.h"
#include "kernels/spectral.h"

namespace mixdown::audio {
namespace {

constexpr Seconds kWsolaHop{0.010};
/// Twice this holds a period of a deep voice.
constexpr Seconds kWsolaTolerance{0.007};
/// No jump is needed this near an attack, so a plosive is neither doubled nor dropped.
constexpr AttackHold kWsolaHold{.rise = {15}, .reach = {0.010}};

}  // namespace

Wsola::Wsola(std::unique_ptr<dsp::SoundStream> input, TimeScale scale, SampleRate rate)
    : HopStream(input->channels()),
      scale_(scale),
      rate_(rate),
      hop_(rate.frames(kWsolaHop)),
      tolerance_(rate.frames(kWsolaTolerance)),
      map_(scale, kWsolaHold, rate),
      input_(std::move(input), map_.look_ahead() + 2 * scale.input_at(hop_) + 4 * (hop_ + tolerance_)),
      rise_(rise_over(hop_)),
      spliced_(channels(), hop_),
      fft_(dsp::fft_size_for(hop_ + 2 * tolerance_)),
      padded_(fft_.size()),
      squares_(fft_.size()),
      energies_(2 * tolerance_ + 1),
      wanted_(fft_.bins()),
      offered_(fft_.bins()),
      cross_(fft_.bins()) {}

Buffer<float> Wsola::rise_over(Frames frames) {
    Buffer<float> rise(frames + 1);
    for (Frame i = 0; i < frames; ++i) {
        const double turns = (static_cast<double>(i) + 0.5) / static_cast<double>(2 * frames);
        rise[i] = static_cast<float>(0.5 - 0.5 * math::cos_turns(turns));
    }
    rise[frames] = 1;
    return rise;
}

Wsola::Step Wsola::next_step() {
    const FrameRange places = allowed_places();
    const bool in_time = output_place_ == 0 || (input_place_ >= places.begin && input_place_ < places.end);
    const Match match = in_time ? Match{input_place_, 1} : best_match(places);
    const Step step{{output_place_, output_place_ + hop_}, input_place_, match.place, match.likeness};
    input_place_ = match.place + hop_;
    output_place_ += hop_;
    return step;
}

AudioBlock Wsola::next_hop() {
    const Step step = next_step();
    const AudioBlock leaving = input_.at({step.leaving, step.leaving + hop_});
    if (step.entering == step.leaving) return leaving;
    const AudioBlock entering = input_.at({step.entering, step.entering + hop_});
    const AudioBlock spliced = spliced_.block();
    for (int channel = 0; channel < channels(); ++channel) {
        kernels::splice(leaving.planes[channel], entering.planes[channel], rise_.data(), step.likeness,
                        spliced.planes[channel], hop_);
    }
    return spliced;
}

FrameRange Wsola::allowed_places() {
    // What enters now is loudest at the end of the hop, so that is the frame to keep on time.
    Frame last = map_.at(output_place_ + hop_, input_).input - hop_ + tolerance_;
    // It is heard for two hops, and must not run off the sound's end before the output does.
    if (output_place_ < scale_.to) last = std::min(last, scale_.from - std::min(2 * hop_, scale_.to - output_place_));
    const Frame first = std::max<Frame>(last - 2 * tolerance_, 0);
    return {first, std::max(first, last) + 1};
}

Wsola::Match Wsola::best_match(FrameRange places) {
    const FrameRange wanted_range{input_place_, input_place_ + hop_};
    const FrameRange offered_range{places.begin, places.end - 1 + hop_};
    const Frame first = std::min(wanted_range.begin, offered_range.begin);
    const AudioBlock both = input_.at({first, std::max(wanted_range.end, offered_range.end)});

    cross_.clear();
    std::ranges::fill(squares_.span(), 0.0F);
    double wanted_energy = 0;
    for (const float* plane : both.used()) {
        const float* wanted = plane + (wanted_range.begin - first);
        const float* offered = plane + (offered_range.begin - first);
        transform(wanted, hop_, wanted_);
        transform(offered, offered_range.size(), offered_);
        kernels::add_cross_spectrum(offered_.bins(), wanted_.bins(), cross_.bins(), fft_.bins());
        kernels::add_sample_powers(offered, squares_.data(), offered_range.size());
        for (Frame i = 0; i < hop_; ++i) wanted_energy += wanted[i] * wanted[i];
    }
    float* correlations = padded_.data();
    fft_.inverse(cross_.bins(), correlations);

    // The floor keeps the transform's rounding from passing for a match in a silent place.
    double energy = 0;
    for (Frame i = 0; i < hop_ - 1; ++i) energy += squares_[i];
    const double floor = 1e-6 * (energy + wanted_energy) + 1e-30;
    for (Frame i = 0; i < places.size(); ++i) {
        energy += squares_[i + hop_ - 1];
        energies_[i] = static_cast<float>(std::max(energy, floor));
        energy -= squares_[i];
    }
    const Frame best = kernels::normalise_correlations(correlations, energies_.data(), places.size());
    const double likeness = correlations[best] / std::sqrt(wanted_energy + 1e-30);
    return {places.begin + best, static_cast<float>(std::clamp(likeness, 0.0, 1.0))};
}

void Wsola::transform(const float* samples, Frames frames, dsp::Spectrum& to) {
    std::fill_n(std::copy_n(samples, frames, padded_.data()), padded_.size() - frames, 0.0F);
    fft_.forward(padded_.data(), to.bins());
}

}  // namespace mixdown::audio
