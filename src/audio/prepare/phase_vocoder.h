// A phase vocoder with identity phase locking (Laroche and Dolson, 1999): the stretch for music.
#pragma once

#include <vector>

#include "audio/prepare/attack_map.h"
#include "audio/prepare/level_keeper.h"
#include "dsp/stft.h"

namespace mixdown::audio {

/// Each window of the input is moved to its new time, and each bin is turned by the angle that makes its partial carry
/// on from the window before. The bins round a peak take the peak's angle, which keeps the partial in one piece. All
/// channels take the same angles, which keeps the image. The bins that an attack brings start again from the angle 0,
/// which keeps its waveform.
class PhaseVocoder final : public dsp::HopStream {
public:
    PhaseVocoder(std::unique_ptr<dsp::SoundStream> input, TimeScale scale, SampleRate rate);

private:
    AudioBlock next_hop() override;
    [[nodiscard]] AudioBlock window_round(Frame centre);
    [[nodiscard]] float* powers() { return &padded_powers_[kOverrun]; }
    void analyse(Frame centre);
    void advance_angles(Frames input_hop);
    void restart_angles(Frame attack);
    void measure_powers(Frame centre, Buffer<float>& to);
    void lock_angles_to_peaks();

    Frames window_;
    Frames hop_;
    AttackMap map_;
    dsp::SlidingInput input_;
    dsp::WindowedFft analysis_;
    dsp::OverlapAdd synthesis_;
    LevelKeeper level_;
    Frames bins_;
    AttackMap::Place last_place_;

    std::vector<dsp::Spectrum> spectra_;  ///< One for each channel.
    std::vector<dsp::Spectrum> last_spectra_;
    dsp::Spectrum scratch_;
    dsp::Spectrum rotations_;
    Buffer<float> padded_powers_;
    Buffer<float> before_attack_;
    Buffer<float> at_attack_;
    Buffer<float> angles_;
    Buffer<std::int32_t> neighbours_;
};

}  // namespace mixdown::audio
