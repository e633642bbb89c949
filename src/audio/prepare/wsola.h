// Waveform-similarity overlap-add (Verhelst and Roelands, 1993): the stretch for one voice.
#pragma once

#include "audio/prepare/attack_map.h"
#include "dsp/fft.h"

namespace mixdown::audio {

/// Plays the input as it is until it has strayed too far from its time. Then it fades over to the place, near the right
/// one, that is most like what would have come next. So whole pitch periods are dropped or repeated, and each glottal
/// pulse keeps its shape. All channels jump together.
class Wsola final : public dsp::HopStream {
public:
    Wsola(std::unique_ptr<dsp::SoundStream> input, TimeScale scale, SampleRate rate);

    /// One hop of the output.
    struct Step {
        FrameRange output;
        Frame leaving = 0;   ///< The place in the input at which the last hop has ended...
        Frame entering = 0;  ///< ...and the one to fade over to, if it is another.
        float likeness = 1;
    };

    /// For one who wants the choices and not the sound.
    Step next_step();
    [[nodiscard]] Frames hop() const { return hop_; }
    [[nodiscard]] SampleRate rate() const { return rate_; }

    /// A raised cosine of that many frames, and a frame of 1.
    static Buffer<float> rise_over(Frames frames);

private:
    struct Match {
        Frame place = 0;
        float likeness = 0;  ///< The correlation coefficient.
    };

    AudioBlock next_hop() override;
    /// Where in the input the next hop may begin.
    FrameRange allowed_places();
    Match best_match(FrameRange places);
    void transform(const float* samples, Frames frames, dsp::Spectrum& to);

    TimeScale scale_;
    SampleRate rate_;
    Frames hop_;
    Frames tolerance_;
    AttackMap map_;
    dsp::SlidingInput input_;
    Frame output_place_ = 0;
    Frame input_place_ = 0;

    Buffer<float> rise_;
    AudioBuffer spliced_;

    dsp::RealFft fft_;
    Buffer<float> padded_;
    Buffer<float> squares_;
    Buffer<float> energies_;
    dsp::Spectrum wanted_;
    dsp::Spectrum offered_;
    dsp::Spectrum cross_;
};

}  // namespace mixdown::audio
