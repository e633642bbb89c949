#include "effects/slot.h"

#include <algorithm>

#include "kernels/samples.h"

namespace mixdown::effects {
namespace {

bool silent_at(StereoBlock block, Frame i) { return block.left[i] == 0 && block.right[i] == 0; }

enum class Edge : bool { start, end };

/// How many frames at one edge of `block`, up to `most`, are zeros in every channel.
Frames silence_at(Edge edge, const AudioBlock& block, Frames most) {
    for (int index = 0; index < block.pairs() && most > 0; ++index) {
        const StereoBlock pair = block.pair(index).part(edge == Edge::start ? 0 : block.frames - most, most);
        if (kernels::silent(pair)) continue;
        most = 0;
        while (silent_at(pair, edge == Edge::start ? most : pair.frames - 1 - most)) ++most;
    }
    return most;
}

}  // namespace

EffectSlot::EffectSlot(std::unique_ptr<Effect> effect, const Traits& traits, const Placement& placement)
    : effect_(std::move(effect)), traits_(traits), pair_(placement.pair) {
    for (std::size_t i = 0; i < placement.moving.size(); ++i) {
        if (placement.moving[i].effect == placement.effect) own_moving_.push_back(i);
    }
    if (!own_moving_.empty()) peaks_.resize(own_moving_.back() + 1);
}

void EffectSlot::process(const AudioBlock& block, Frame first, const Controls& controls, FrameRange part) noexcept {
    const AudioBlock sound = traits_.linked ? block : AudioBlock::of(block.pair(pair_));
    const AudioBlock key =
        traits_.key && *traits_.key < controls.keys.size() ? controls.keys[*traits_.key] : AudioBlock{};
    const auto silence = [&](Edge edge, Frame from, Frames count) {
        return silence_at(edge, key.part(from, count), silence_at(edge, sound.part(from, count), count));
    };
    for (Frame at = part.begin; at < part.end;) {
        if (until_rest_ == 0) {
            at += silence(Edge::start, at, part.end - at);
            if (at == part.end) return;
            wake();
        }
        stretch_memory(controls.ramps, first + at);
        const Frames count = std::min(part.end - at, until_rest_);
        const Frames silent = silence(Edge::end, at, count);
        until_rest_ = (silent == count ? until_rest_ : memory_) - silent;
        effect_->process({sound.part(at, count), (traits_.key ? key : sound).part(at, count), first + at,
                          controls.ramps, controls.partner});
        at += count;
    }
}

Frames EffectSlot::tail(ParameterPeaks peaks) const noexcept {
    if (pair_ > 0) return 0;
    return own_moving_.empty() ? traits_.tail : std::max(traits_.tail, effect_->ringing_at(peaks).tail);
}

void EffectSlot::wake() noexcept {
    effect_->clear();
    until_rest_ = memory_ = traits_.memory;
    std::fill(peaks_.begin(), peaks_.end(), -1);
}

// A whole ramp counts from its first frame, which is the edge of a block however the blocks are cut.
void EffectSlot::stretch_memory(std::span<const dsp::Ramp> ramps, Frame now) noexcept {
    if (ramps.size() < peaks_.size()) return;
    bool risen = false;
    for (const std::size_t index : own_moving_) {
        const dsp::Ramp& ramp = ramps[index];
        const double size = std::max(std::abs(ramp.to), ramp.moves_at(now) ? std::abs(ramp.from) : 0);
        risen = risen || size > peaks_[index];
        peaks_[index] = std::max(peaks_[index], size);
    }
    if (!risen) return;
    const Traits ringing = effect_->ringing_at(peaks_);
    const Frames memory = std::max({memory_, ringing.tail, ringing.memory});
    until_rest_ += memory - memory_;
    memory_ = memory;
}

}  // namespace mixdown::effects
