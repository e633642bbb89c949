#include "dsp/denoise.h"

#include <algorithm>

#include "dsp/hop_stream.h"
#include "dsp/noise_floor.h"
#include "kernels/spectral_gains.h"

namespace mixdown::dsp {
namespace {

constexpr Frames kDenoiseOverlap = 4;
constexpr float kRatioMemory = 0.96F;
/// About what the estimator takes from plain noise by itself.
constexpr Decibels kOwnReduction{15};

/// Each channel is cleaned by itself, because each may be another microphone.
class Denoiser final : public HopStream {
public:
    Denoiser(std::unique_ptr<SoundStream> input, WindowedFft analysis, NoiseAt noise, Decibels reduction)
        : HopStream(input->channels()),
          analysis_(std::move(analysis)),
          window_(std::ssize(analysis_.window())),
          input_(std::move(input), window_),
          synthesis_(analysis_, window_ / kDenoiseOverlap, channels()),
          spectrum_(analysis_.bins()),
          noise_(std::move(noise)),
          last_ratios_(channels(), analysis_.bins()),
          least_gain_(static_cast<float>(1 / reduction.gain())),
          absent_gain_(static_cast<float>(std::min(kOwnReduction.gain() / reduction.gain(), 1.0))) {}

private:
    AudioBlock next_hop() override {
        const AudioBlock samples = input_.at({synthesis_.place(), synthesis_.place() + window_});
        const NoiseSpectra& noise = noise_(synthesis_.place() + window_ / 2);
        for (int channel = 0; channel < channels(); ++channel) {
            analysis_.analyse(samples.planes[channel], spectrum_.bins());
            kernels::suppress_noise(
                {noise[channel].data(), last_ratios_.block().planes[channel], kRatioMemory, least_gain_, absent_gain_},
                spectrum_.bins(), spectrum_.size());
            synthesis_.add(channel, spectrum_.bins());
        }
        return synthesis_.finish_hop();
    }

    WindowedFft analysis_;
    Frames window_;
    SlidingInput input_;
    OverlapAdd synthesis_;
    Spectrum spectrum_;
    NoiseAt noise_;
    AudioBuffer last_ratios_;
    float least_gain_;
    float absent_gain_;
};

}  // namespace

std::unique_ptr<SoundStream> denoise(std::unique_ptr<SoundStream> input, NoiseAt noise, Decibels reduction,
                                     SampleRate rate) {
    MIXDOWN_EXPECTS(reduction.value >= 0);
    if (reduction.value == 0) return input;
    return std::make_unique<Denoiser>(std::move(input), WindowedFft(rate.frames(kNoiseWindow)), std::move(noise),
                                      reduction);
}

}  // namespace mixdown::dsp
