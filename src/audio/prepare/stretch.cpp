#include "audio/prepare/stretch.h"

#include "audio/prepare/phase_vocoder.h"
#include "audio/prepare/wsola.h"
#include "dsp/pitch_band.h"

namespace mixdown::audio {
namespace {

/// Reads its input faster or slower, as the `sinc` pitch of a voice does.
class Transposer final : public dsp::HopStream {
public:
    Transposer(std::unique_ptr<dsp::SoundStream> input, std::int64_t step)
        : HopStream(input->channels()),
          band_(dsp::PitchBand::of(step)),
          step_(static_cast<std::int64_t>(band_.to_copy(step))),
          input_(std::move(input), 2 * (kHop + band_.reach())),
          copy_(3 * kHop),
          output_(channels(), kHop) {}

private:
    static constexpr Frames kHop = 1024;
    /// The interpolator's taps before a position, and the frame that it reads before those.
    static constexpr Frames kLead = 3;

    AudioBlock next_hop() override {
        const std::int64_t end = fraction_ + kHop * step_;
        const Frames whole = end >> kernels::kFractionBits;
        const FrameRange copied{place_ - kLead, place_ + whole + kLead + 1};
        const AudioBlock from = input_.at(band_.filter().input_for(copied));
        const AudioBlock to = output_.block();
        for (int channel = 0; channel < channels(); ++channel) {
            band_.filter().convert({from.planes[channel], nullptr, copy_.data()}, copied);
            kernels::interpolate(kernels::Interpolator::quintic, &copy_[kLead], {fraction_, step_},
                                 {to.planes[channel]}, kHop);
        }
        place_ += whole;
        fraction_ = end % kernels::kUnitStep;
        return to;
    }

    const dsp::PitchBand& band_;
    std::int64_t step_;  ///< Through the copy, as the place is.
    dsp::SlidingInput input_;
    Buffer<float> copy_;
    AudioBuffer output_;
    Frame place_ = 0;
    std::int64_t fraction_ = 0;
};

std::unique_ptr<dsp::SoundStream> change_tempo(std::unique_ptr<dsp::SoundStream> input, StretchMethod method,
                                               TimeScale scale, SampleRate rate) {
    if (scale.from == scale.to) return input;
    if (method == StretchMethod::speech) return std::make_unique<Wsola>(std::move(input), scale, rate);
    return std::make_unique<PhaseVocoder>(std::move(input), scale, rate);
}

}  // namespace

// A transposition makes the sound longer by its ratio, and then plays it faster by as much.
std::unique_ptr<dsp::SoundStream> stretch(std::unique_ptr<dsp::SoundStream> input, const Stretch& how,
                                          SampleRate rate) {
    MIXDOWN_EXPECTS(how.from > 0 && how.to > 0 && how.transpose >= 0.5 && how.transpose <= 2);
    const TimeScale scale{how.from, math::nearest(static_cast<double>(how.to) * how.transpose)};
    auto stretched = change_tempo(std::move(input), how.method, scale, rate);
    if (how.transpose == 1) return stretched;
    return std::make_unique<Transposer>(std::move(stretched), math::nearest(how.transpose * kernels::kUnitStep));
}

}  // namespace mixdown::audio
