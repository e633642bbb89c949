#include "audio/prepare/level_keeper.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "dsp/decay.h"

namespace mixdown::audio {
namespace {

constexpr Seconds kLevelMemory{0.3};
/// A loss of power under this ratio is left alone, so that the gain on a held chord does not move.
constexpr double kLeastLoss = 1.02;
constexpr double kMostLoss = 2;

void frame_powers(const AudioBlock& block, float* powers) {
    std::fill_n(powers, block.frames, 0.0F);
    for (const float* plane : block.used()) {
        for (Frame i = 0; i < block.frames; ++i) powers[i] += plane[i] * plane[i];
    }
}

}  // namespace

LevelKeeper::LevelKeeper(std::span<const float> window, Frames hop, SampleRate rate)
    : hop_(hop),
      memory_(dsp::decay_per_step(kLevelMemory, rate, hop)),
      input_powers_(window.size()),
      output_powers_(window.size() + hop) {
    for (const float weight : window) weights_.push_back(weight * weight);
}

// Several sums in a fixed order let the compiler use vectors, for the same bits everywhere.
double LevelKeeper::weighted(std::span<const float> powers) const {
    std::array<float, 16> sums{};
    for (std::size_t at = 0; at + sums.size() <= weights_.size(); at += sums.size()) {
        for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += weights_[at + lane] * powers[at + lane];
    }
    double total = 0;
    for (const float sum : sums) total += sum;
    return total;
}

void LevelKeeper::expect(const AudioBlock& input) {
    frame_powers(input, input_powers_.data());
    expected_.push_back(weighted(input_powers_));
}

void LevelKeeper::restore(const AudioBlock& output) {
    // The first hops lie before frame 0, wholly or in part, and count as silence.
    std::shift_left(output_powers_.begin(), output_powers_.end(), hop_);
    std::fill(output_powers_.end() - hop_, output_powers_.end(), 0.0F);
    frame_powers(output, output_powers_.data() + std::ssize(output_powers_) - output.frames);
    const Frames covered = std::ssize(expected_) * hop_;
    if (covered >= std::ssize(weights_)) {
        wanted_ = memory_ * wanted_ + expected_.front();
        found_ = memory_ * found_ + weighted(std::span(output_powers_).last(covered));
        expected_.pop_front();
    }
    const double loss = found_ > 1e-20 ? std::clamp(wanted_ / found_ / kLeastLoss, 1.0, kMostLoss) : 1;
    const float from = std::exchange(gain_, static_cast<float>(std::sqrt(loss)));
    if (from == 1 && gain_ == 1) return;
    const float slope = (gain_ - from) / static_cast<float>(hop_);
    for (float* plane : output.used()) {
        for (int i = 0; i < output.frames; ++i) plane[i] *= from + slope * static_cast<float>(i + 1);
    }
}

}  // namespace mixdown::audio
