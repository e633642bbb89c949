#include "live/relay.h"

#include <algorithm>
#include <utility>

#include "base/assert.h"

namespace mixdown::live {
namespace {

constexpr Seconds kRelayCrossfade{0.01};

/// The frames of `block` from `first` on, no more than `most`.
DeviceBlock part_of(DeviceBlock block, Frames first, Frames most) {
    const Frames frames = std::min(most, std::ssize(block.samples) / block.channels - first);
    block.samples = block.samples.subspan(first * block.channels, frames * block.channels);
    block.latency += first;
    return block;
}

}  // namespace

Relay::Relay(Player& first, SampleRate rate)
    : present_(&first), crossfade_(rate.frames(kRelayCrossfade)), fading_(crossfade_ * kMaxMixChannels) {}

void Relay::hand_to(Player& next, Join join) {
    MIXDOWN_EXPECTS(!handing_over());
    join_ = join;
    next_ = &next;
}

void Relay::fill(const DeviceBlock& block) noexcept {
    const Frames frames = std::ssize(block.samples) / block.channels;
    Frames before = 0;
    if (Player* next = next_; next != nullptr && former_ == nullptr) {
        before = frames_before_join(*next, frames);
        // If it stalls on the way to the join, the join has to wait too.
        if (before > 0 && present_->fill(part_of(block, 0, before)) < before && !present_->end()) {
            std::ranges::fill(part_of(block, before, frames).samples, 0.0F);
            return;
        }
        if (before == frames) return;
        former_ = std::exchange(present_, next);
        former_->stop_saving();
        faded_ = 0;
    }
    const DeviceBlock rest = part_of(block, before, frames);
    present_->fill(rest);
    if (former_ != nullptr) blend(part_of(rest, 0, crossfade_ - faded_));
}

Frames Relay::frames_before_join(Player& next, Frames frames) noexcept {
    if (join_ == Join::at_once || present_->end()) return 0;
    // One that has come too late gains a block in each callback.
    const Frame now = present_->position();
    const bool can_go_on = next.pass_over(std::min(now, next.position() + 2 * frames));
    if (next.position() >= now) return std::min(next.position() - now, frames);
    return can_go_on ? frames : 0;
}

void Relay::blend(const DeviceBlock& block) noexcept {
    DeviceBlock fading = block;
    fading.samples = std::span(fading_).first(block.samples.size());
    former_->fill(fading);
    // Mostly both play the same samples. A linear blend in this form then leaves them exactly as they are.
    for (std::size_t at = 0; at < block.samples.size(); at += block.channels) {
        const float share = static_cast<float>(++faded_) / static_cast<float>(crossfade_);
        for (std::size_t i = at; i < at + block.channels; ++i)
            block.samples[i] = fading_[i] + share * (block.samples[i] - fading_[i]);
    }
    if (faded_ < crossfade_) return;
    former_ = nullptr;
    next_ = nullptr;
}

}  // namespace mixdown::live
