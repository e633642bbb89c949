#include "audio/prepare/phase_vocoder.h"

#include "kernels/spectral.h"
#include "kernels/spectral_phases.h"

namespace mixdown::audio {
namespace {

constexpr Seconds kVocoderWindow{0.080};
/// Windows overlap this many times in the input or the output, and more in the other.
constexpr double kVocoderOverlap = 4;
/// A window whose centre is further than this from an attack holds next to nothing of it.
constexpr AttackHold kVocoderHold{.rise = {5}, .reach = {0.030}};
/// An attack owns the bins whose power it raises by this factor.
constexpr float kOwningRise = 3;
/// A peak is the strongest within this many bins of an unpadded window, which no side lobe is.
constexpr Frames kPeakBins = 2;

}  // namespace

PhaseVocoder::PhaseVocoder(std::unique_ptr<dsp::SoundStream> input, TimeScale scale, SampleRate rate)
    : HopStream(input->channels()),
      window_(rate.frames(kVocoderWindow)),
      hop_(math::nearest(static_cast<double>(window_) / (kVocoderOverlap * std::max(1.0, scale.tempo())))),
      map_(scale, kVocoderHold, rate),
      input_(std::move(input), map_.look_ahead() + 3 * window_),
      analysis_(window_),
      synthesis_(analysis_, hop_, channels()),
      level_(analysis_.window(), hop_, rate),
      bins_(analysis_.bins()),
      last_place_{synthesis_.place() + window_ / 2 - hop_, 0},
      scratch_(bins_),
      rotations_(bins_),
      padded_powers_(kOverrun + bins_),
      before_attack_(bins_),
      at_attack_(bins_),
      angles_(bins_),
      neighbours_(bins_) {
    for (int channel = 0; channel < channels(); ++channel) {
        spectra_.emplace_back(bins_);
        last_spectra_.emplace_back(bins_);
    }
}

AudioBlock PhaseVocoder::next_hop() {
    const AttackMap::Place place = map_.at(synthesis_.place() + window_ / 2, input_);
    analyse(place.input);
    level_.expect(std::span(powers(), bins_));
    advance_angles(place.input - last_place_.input);
    if (place.attack && place.attack != last_place_.attack) restart_angles(*place.attack);
    lock_angles_to_peaks();
    last_place_ = place;

    kernels::angles_to_rotations(angles_.data(), rotations_.bins(), bins_);
    for (int channel = 0; channel < channels(); ++channel) {
        kernels::rotate_bins(spectra_[channel].bins(), rotations_.bins(), scratch_.bins(), bins_);
        synthesis_.add(channel, scratch_.bins());
    }
    const AudioBlock finished = synthesis_.finish_hop();
    level_.restore(finished);
    return finished;
}

AudioBlock PhaseVocoder::window_round(Frame centre) {
    const Frame first = centre - window_ / 2;
    return input_.at({first, first + window_});
}

void PhaseVocoder::analyse(Frame centre) {
    std::swap(spectra_, last_spectra_);
    std::fill_n(powers(), bins_, 0.0F);
    const AudioBlock samples = window_round(centre);
    for (int channel = 0; channel < channels(); ++channel) {
        analysis_.analyse(samples.planes[channel], spectra_[channel].bins());
        kernels::add_powers(spectra_[channel].bins(), powers(), bins_);
    }
}

// The channels' cross-spectra are added, not their spectra, so that opposite phases cannot cancel.
void PhaseVocoder::advance_angles(Frames input_hop) {
    if (input_hop == hop_ || input_hop == 0) return;
    scratch_.clear();
    for (int channel = 0; channel < channels(); ++channel) {
        kernels::add_cross_spectrum(spectra_[channel].bins(), last_spectra_[channel].bins(), scratch_.bins(), bins_);
    }
    kernels::advance_angles({analysis_.size(), input_hop, hop_}, scratch_.bins(), angles_.data(), bins_);
    angles_[0] = angles_[bins_ - 1] = 0;  // These two are real.
}

// Notes that sound on through the attack keep their angles, or they would stumble.
void PhaseVocoder::restart_angles(Frame attack) {
    measure_powers(attack - window_ / 2, before_attack_);
    measure_powers(attack, at_attack_);
    for (Frame bin = 0; bin < bins_; ++bin) {
        if (at_attack_[bin] > kOwningRise * before_attack_[bin]) angles_[bin] = 0;
    }
}

void PhaseVocoder::measure_powers(Frame centre, Buffer<float>& to) {
    std::ranges::fill(to.span(), 0.0F);
    const AudioBlock samples = window_round(centre);
    for (const float* plane : samples.used()) {
        analysis_.analyse(plane, scratch_.bins());
        kernels::add_powers(scratch_.bins(), to.data(), bins_);
    }
}

// Going from strongest neighbour to strongest neighbour leads to a peak, and never turns back. So one sweep in each
// direction carries every peak's angle down its slopes.
void PhaseVocoder::lock_angles_to_peaks() {
    const Frames reach = (kPeakBins * analysis_.size() + window_ / 2) / window_;
    kernels::find_strongest_neighbours(powers(), reach, neighbours_.data(), bins_);
    float* angles = angles_.data();
    const std::int32_t* neighbours = neighbours_.data();
    for (Frame bin = 0; bin < bins_; ++bin) angles[bin] = angles[neighbours[bin]];
    for (Frame bin = bins_ - 1; bin >= 0; --bin) angles[bin] = angles[neighbours[bin]];
}

}  // namespace mixdown::audio
