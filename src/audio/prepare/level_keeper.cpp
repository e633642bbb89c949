#include "audio/prepare/level_keeper.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "dsp/decay.h"

namespace mixdown::audio {
namespace {

constexpr Seconds kLevelMemory{1};
/// A loss of power under this ratio is left alone, so that the gain on a held chord does not move.
constexpr double kLeastLoss = 1.02;
constexpr double kMostLoss = 2;

void add_frame_powers(const AudioBlock& block, float* powers) {
    for (const float* plane : block.used()) {
        for (Frame i = 0; i < block.frames; ++i) powers[i] += plane[i] * plane[i];
    }
}

/// Several sums in a fixed order let the compiler use vectors, for the same bits everywhere.
template <typename Term>
double sum_of(std::size_t count, const Term& term) {
    std::array<float, 8> sums{};
    std::size_t at = 0;
    for (; at + sums.size() <= count; at += sums.size()) {
        for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += term(at + lane);
    }
    for (; at < count; ++at) sums[0] += term(at);
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace

LevelKeeper::LevelKeeper(std::span<const float> window, Frames hop, SampleRate rate)
    : hop_(hop), memory_(dsp::decay_per_step(kLevelMemory, rate, hop)), output_powers_(window.size() + hop) {
    for (const float weight : window) weights_.push_back(weight * weight);
}

void LevelKeeper::expect(std::span<const float> powers) {
    // By Parseval's theorem. The bins are half of the transform's, and the two at the ends have no mirror image.
    const double power = sum_of(powers.size(), [&](std::size_t bin) { return powers[bin]; });
    expected_.push_back((power - (powers.front() + powers.back()) / 2) / static_cast<double>(powers.size() - 1));
}

void LevelKeeper::restore(const AudioBlock& output) {
    // The first hops lie before frame 0, wholly or in part, and count as silence.
    std::shift_left(output_powers_.begin(), output_powers_.end(), hop_);
    float* newest = std::span(output_powers_).last(hop_).data();
    std::fill_n(newest, hop_, 0.0F);
    add_frame_powers(output, newest + hop_ - output.frames);
    const Frames covered = std::ssize(expected_) * hop_;
    if (covered >= std::ssize(weights_)) {
        wanted_ = memory_ * wanted_ + expected_.front();
        const float* powers = std::span(output_powers_).last(covered).data();
        const float* weights = weights_.data();
        found_ = memory_ * found_ + sum_of(weights_.size(), [=](std::size_t i) { return weights[i] * powers[i]; });
        expected_.pop_front();
    }
    // An attack in these frames lies at the very edge of the last window, where the ratio says nothing about it.
    const double fresh = 1e-20 + sum_of(hop_, [newest](std::size_t i) { return newest[i]; });
    const double loss = std::clamp((wanted_ + fresh) / (found_ + fresh) / kLeastLoss, 1.0, kMostLoss);
    const float from = std::exchange(gain_, static_cast<float>(std::sqrt(loss)));
    if (from == 1 && gain_ == 1) return;
    const float slope = (gain_ - from) / static_cast<float>(hop_);
    for (float* plane : output.used()) {
        for (int i = 0; i < output.frames; ++i) plane[i] *= from + slope * static_cast<float>(i + 1);
    }
}

}  // namespace mixdown::audio
