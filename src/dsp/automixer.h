// Gain sharing (Dugan, 1975) among microphones, by the squares of their powers.
//
// The squares of the gains add up to 1, so the noise that they pick up stays steady. It has no look-ahead: each cell of
// the timeline's grid moves to the gains that the cells before it have asked for. It does not allocate once it is made.
#pragma once

#include <span>
#include <vector>

#include "base/audio_block.h"

namespace mixdown::dsp {

class Automixer {
public:
    struct Input {
        std::size_t number = 0;  ///< Which microphone it is, from one call to the next.
        AudioBlock heard;        ///< With no channels if it is silent.
    };

    Automixer(std::size_t microphones, SampleRate rate);

    /// Gives each microphone that is new to it an even share.
    void admit(std::span<const Input> inputs) noexcept;
    /// The frames from `first` up to which one call can go.
    [[nodiscard]] Frame cell_end(Frame first) const { return first - first % cell_ + cell_; }
    [[nodiscard]] Frames cell() const { return cell_; }
    /// Writes the microphone's gains for `frames`, which lie in one cell.
    void fill(std::size_t number, FrameRange frames, float* gains) const noexcept;
    /// Then it hears those frames, which lie `offset` into the inputs.
    void hear(std::span<const Input> inputs, Frames offset, FrameRange frames) noexcept;

private:
    struct Microphone {
        // Of the open cell.
        std::array<float, kMaxMixChannels> sums{};
        std::array<float, kMaxMixChannels> squares{};

        double power = 0;
        float from = 0;
        float to = 0;  ///< Above 0 once it has been admitted.
    };

    void close_cell(std::span<const Input> inputs) noexcept;

    std::vector<Microphone> microphones_;
    Frames cell_;
    double averaging_;
};

}  // namespace mixdown::dsp
