#include "dsp/automixer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "dsp/decay.h"

namespace mixdown::dsp {
namespace {

/// Each cell loses its mean, so that neither a DC offset nor rumble holds a microphone open.
constexpr Seconds kShareCell{0.002};
/// Short enough to open for a word's first sound with no look-ahead, and longer than a voice's period.
constexpr Seconds kShareAveraging{0.012};
/// Microphones that are all under this power share alike.
constexpr double kFaintestPower = 1e-12;

}  // namespace

Automixer::Automixer(std::size_t microphones, SampleRate rate)
    : microphones_(microphones),
      cell_(rate.frames(kShareCell)),
      averaging_(decay_per_step(kShareAveraging, rate, cell_)) {}

void Automixer::admit(std::span<const Input> inputs) noexcept {
    for (const Input& input : inputs) {
        Microphone& microphone = microphones_[input.number];
        if (microphone.to == 0) microphone.from = microphone.to = 1 / std::sqrt(static_cast<float>(inputs.size()));
    }
}

void Automixer::fill(std::size_t number, FrameRange frames, float* gains) const noexcept {
    const Microphone& microphone = microphones_[number];
    const float slope = (microphone.to - microphone.from) / static_cast<float>(cell_);
    const auto into = static_cast<int>(frames.begin % cell_);
    for (int at = 0; at < frames.size(); ++at) gains[at] = microphone.from + slope * static_cast<float>(into + at + 1);
}

void Automixer::hear(std::span<const Input> inputs, Frames offset, FrameRange frames) noexcept {
    for (const auto& [number, heard] : inputs) {
        Microphone& microphone = microphones_[number];
        for (int left = 0; left < heard.channels; left += 2) {
            // Both sides at once, since each sum has to wait for its last.
            std::array sums{microphone.sums[left], microphone.sums[left + 1], microphone.squares[left],
                            microphone.squares[left + 1]};
            for (Frame at = offset; at < offset + frames.size(); ++at) {
                const float one = heard.planes[left][at];
                const float other = heard.planes[left + 1][at];
                sums = {sums[0] + one, sums[1] + other, sums[2] + one * one, sums[3] + other * other};
            }
            std::copy_n(sums.begin(), 2, &microphone.sums[left]);
            std::copy_n(sums.begin() + 2, 2, &microphone.squares[left]);
        }
    }
    if (frames.end % cell_ == 0) close_cell(inputs);
}

void Automixer::close_cell(std::span<const Input> inputs) noexcept {
    const auto frames = static_cast<double>(cell_);
    double total = 0;
    for (const Input& input : inputs) {
        Microphone& microphone = microphones_[input.number];
        double variance = 0;
        for (std::size_t channel = 0; channel < microphone.sums.size(); ++channel) {
            const double mean = std::exchange(microphone.sums[channel], 0.0F) / frames;
            variance += std::exchange(microphone.squares[channel], 0.0F) / frames - mean * mean;
        }
        // An overflow is the mixer's to report, and must not stay in the state.
        variance = variance < 1e30 ? std::max(variance, kFaintestPower) : 1e30;
        microphone.power = averaging_ * microphone.power + (1 - averaging_) * variance;
        total += microphone.power * microphone.power;
    }
    for (const Input& input : inputs) {
        Microphone& microphone = microphones_[input.number];
        microphone.from = std::exchange(
            microphone.to, static_cast<float>(std::sqrt(microphone.power * microphone.power / total + 1e-20)));
    }
}

}  // namespace mixdown::dsp
