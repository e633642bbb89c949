#include "mastering/over_guard.h"

#include <cmath>

namespace mixdown::mastering {
namespace {

/// Reductions are whole numbers, of which this one takes all of the sound away.
constexpr std::int64_t kFullReduction = std::int64_t{1} << 40;
/// Where an over lands: 0.1 dB under full scale, which leaves room for dither.
constexpr double kGuardCeiling = 0.9885;
/// A latency of whole vectors keeps the blocks aligned.
constexpr Frames kLatencyStep = 16;

float peak_at(const AudioBlock& block, Frame frame) {
    float peak = 0;
    for (const float* plane : block.used()) peak = std::max(peak, std::abs(plane[frame]));
    return peak;
}

}  // namespace

OverGuard::OverGuard(SampleRate rate, int channels)
    : latency_(std::min(Frames{rate.hz} / 500 / kLatencyStep * kLatencyStep, kLeadRoom)),
      hold_frames_(rate.milliseconds(48)),
      release_frames_(rate.milliseconds(45)),
      mean_frames_(latency_ / 2 + 1),
      held_back_(channels, latency_),
      hold_(latency_ + hold_frames_),
      release_(release_frames_),
      first_sum_(mean_frames_),
      second_sum_(mean_frames_) {}

AudioBlock OverGuard::delay(const AudioBlock& block) noexcept {
    const AudioBlock held = held_back_.block();
    block.part(-latency_, latency_).copy_from(held);
    held.copy_from(block.part(block.frames - latency_, latency_));
    return block.part(-latency_, block.frames);
}

float OverGuard::next_gain(float coming_peak) noexcept {
    until_rest_ = coming_peak > 1 ? memory() : until_rest_ - 1;
    const float peak = hold_.next(std::max(coming_peak, 1.0F));
    const std::int64_t needed =
        peak > 1 ? kFullReduction - static_cast<std::int64_t>(kGuardCeiling * kFullReduction / peak) : 0;
    const std::int64_t released = std::max(needed, release_.next(needed) / release_frames_);
    const std::int64_t whole = kFullReduction * mean_frames_ * mean_frames_;
    const std::int64_t kept = whole - second_sum_.next(first_sum_.next(released));
    return static_cast<float>(static_cast<double>(kept) / static_cast<double>(whole));
}

OverGuard::Outcome OverGuard::turn_down(const AudioBlock& part, Frame first, float* gains) noexcept {
    Outcome outcome;
    for (Frame frame = 0; frame < part.frames; ++frame) {
        const float coming = peak_at(part, frame + latency_);
        const float gain = at_rest() && coming <= 1 ? 1 : next_gain(coming);
        if (gains != nullptr) gains[frame] = gain;
        if (gain == 1) continue;
        if (const float peak = peak_at(part, frame); peak > 1) outcome.overs.add({first + frame, first + frame, peak});
        outcome.lowest_gain = std::min(outcome.lowest_gain, gain);
        for (float* plane : part.used()) plane[frame] *= gain;
    }
    return outcome;
}

}  // namespace mixdown::mastering
