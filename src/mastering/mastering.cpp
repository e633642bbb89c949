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
}

Mastering::~Mastering() = default;

Frames Mastering::latency() const noexcept { return limiter_ ? limiter_->latency() : 0; }

std::int64_t Mastering::process(const AudioBlock& block) noexcept {
    if (limiter_) limiter_->process(block, trim_, nullptr);
    return finish(block);
}

std::int64_t Mastering::finish(const AudioBlock& block) const noexcept {
    const kernels::GainTrim trim = limiter_ ? kernels::GainTrim{} : trim_;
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

MasteredPart Mastering::process_range(const AudioBlock& block, Frame first, FrameRange wanted, float* gains) noexcept {
    const Frame first_out = first - latency();
    const Frames before = std::clamp<Frames>(wanted.begin - first_out, 0, block.frames);
    const Frames through = std::clamp<Frames>(wanted.end - first_out, before, block.frames);
    MasteredPart part{first_out + before, block.part(before, through - before)};
    if (limiter_) {
        limiter_->process(block.part(0, before), trim_, nullptr);
        part.lowest_gain = limiter_->process(part.sound, trim_, gains);
    }
    part.clamped = finish(part.sound);
    return part;
}

}  // namespace mixdown::mastering
