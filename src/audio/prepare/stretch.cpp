#include "audio/prepare/stretch.h"

#include "audio/prepare/phase_vocoder.h"
#include "audio/prepare/wsola.h"
#include "dsp/sinc.h"

namespace mixdown::audio {
namespace {

/// Reads its input faster or slower, through the sinc that pitches a voice.
class Transposer final : public dsp::HopStream {
public:
    Transposer(std::unique_ptr<dsp::SoundStream> input, double ratio)
        : HopStream(input->channels()),
          step_(math::nearest(ratio * kernels::kUnitStep)),
          kernel_(dsp::pitch_kernel(step_)),
          input_(std::move(input), 2 * kHop + kernel_.taps),
          output_(channels(), kHop) {}

private:
    static constexpr Frames kHop = 1024;

    AudioBlock next_hop() override {
        const std::int64_t end = fraction_ + kHop * step_;
        const Frames whole = end >> kernels::kFractionBits;
        const Frames reach = kernel_.taps / 2;
        const AudioBlock from = input_.at({place_ - reach, place_ + whole + reach + 1}).part(reach, whole);
        const AudioBlock to = output_.block();
        for (int left = 0; left < channels(); left += 2) {
            const bool pair = left + 1 < channels();
            kernels::interpolate_sinc({from.planes[left], pair ? from.planes[left + 1] : nullptr, to.planes[left],
                                       pair ? to.planes[left + 1] : nullptr},
                                      {fraction_, step_}, kernel_, kHop);
        }
        place_ += whole;
        fraction_ = end % kernels::kUnitStep;
        return to;
    }

    std::int64_t step_;
    kernels::Polyphase kernel_;
    dsp::SlidingInput input_;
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
    return std::make_unique<Transposer>(std::move(stretched), how.transpose);
}

}  // namespace mixdown::audio
