#include "mastering/mastering.h"

#include <algorithm>

#include "base/assert.h"
#include "mastering/limiter.h"

namespace mixdown::mastering {

Mastering::Mastering(const MasteringSettings& settings, SampleRate rate)
    : trim_{.mono = settings.layout == Layout::mono(), .gain = static_cast<float>(settings.gain.gain())},
      clamps_(settings.clamps) {
    MIXDOWN_EXPECTS(settings.clamps || !settings.soft_limit);
    if (settings.soft_limit) soft_limit_ = static_cast<float>(*settings.soft_limit);
    if (settings.limiter) limiter_ = std::make_unique<Limiter>(*settings.limiter, rate, settings.layout.channels());
    if (settings.guards_overs) guard_.emplace(rate, settings.layout.mixed().channels());
}

Mastering::~Mastering() = default;

Frames Mastering::latency() const noexcept { return limiter_ ? limiter_->latency() : guard_ ? guard_->latency() : 0; }

std::int64_t Mastering::process(const AudioBlock& block) noexcept {
    MIXDOWN_EXPECTS(!guard_);
    if (limiter_) limiter_->process(block, trim_, nullptr);
    return finish(block);
}

std::int64_t Mastering::finish(const AudioBlock& block) const noexcept {
    const kernels::GainTrim trim = limiter_ || guard_ ? kernels::GainTrim{} : trim_;
    std::int64_t clamped = 0;
    for (int pair = 0; pair < block.pairs(); ++pair) {
        if (clamps_) {
            clamped += kernels::finish_block(trim, soft_limit_, block.pair(pair));
        } else {
            kernels::trim_block(trim, block.pair(pair), block.pair(pair));
        }
    }
    return trim_.mono ? clamped / 2 : clamped;
}

void Mastering::guard(OverGuard& guard, const AudioBlock& block, FrameRange heard, MasteredPart& part,
                      float* gains) noexcept {
    bool within = true;
    for (int pair = 0; pair < block.pairs(); ++pair) {
        if (trim_.mono || trim_.gain != 1) kernels::trim_block(trim_, block.pair(pair), block.pair(pair));
        within = kernels::finish_if_within(block.pair(pair)) && within;
    }
    const AudioBlock delayed = guard.delay(block);
    part.sound = delayed.part(heard.begin, heard.size());
    if (within && guard.at_rest()) {
        if (gains != nullptr) std::fill_n(gains, heard.size(), 1.0F);
        return;
    }
    guard.turn_down(delayed.part(0, heard.begin), part.first - heard.begin, nullptr);
    const OverGuard::Outcome outcome = guard.turn_down(part.sound, part.first, gains);
    part.overs = outcome.overs;
    part.lowest_gain = outcome.lowest_gain;
    part.clamped = finish(part.sound);
}

MasteredPart Mastering::process_range(const AudioBlock& block, Frame first, FrameRange wanted, float* gains) noexcept {
    const Frame first_out = first - latency();
    const Frames before = std::clamp<Frames>(wanted.begin - first_out, 0, block.frames);
    const Frames through = std::clamp<Frames>(wanted.end - first_out, before, block.frames);
    MasteredPart part{first_out + before, block.part(before, through - before)};
    if (guard_) {
        guard(*guard_, block, {before, through}, part, gains);
        return part;
    }
    if (limiter_) {
        limiter_->process(block.part(0, before), trim_, nullptr);
        part.lowest_gain = limiter_->process(part.sound, trim_, gains);
    }
    part.clamped = finish(part.sound);
    return part;
}

}  // namespace mixdown::mastering
