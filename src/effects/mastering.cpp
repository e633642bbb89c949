#include "effects/mastering.h"

#include <algorithm>

#include "base/assert.h"
#include "effects/limiter.h"

namespace mixdown::effects {

Mastering::Mastering(const MasteringSettings& settings, SampleRate rate)
    : trim_{.mono = settings.channels == 1, .gain = static_cast<float>(settings.gain.gain())} {
    MIXDOWN_EXPECTS(settings.channels == 1 || settings.channels == 2);
    if (settings.soft_limit) soft_limit_ = static_cast<float>(*settings.soft_limit);
    if (settings.limiter) limiter_ = std::make_unique<Limiter>(*settings.limiter, rate);
}

Mastering::~Mastering() = default;

Frames Mastering::latency() const noexcept { return limiter_ ? limiter_->latency() : 0; }

std::int64_t Mastering::process(StereoBlock block) noexcept {
    if (limiter_) limiter_->process(block, trim_);
    const std::int64_t clamped = kernels::finish_block(limiter_ ? kernels::GainTrim{} : trim_, soft_limit_, block);
    return trim_.mono ? clamped / 2 : clamped;
}

MasteredPart Mastering::process_range(StereoBlock block, Frame first, FrameRange wanted) noexcept {
    const Frame first_out = first - latency();
    const Frames before = std::clamp<Frames>(wanted.begin - first_out, 0, block.frames);
    const Frames through = std::clamp<Frames>(wanted.end - first_out, before, block.frames);
    if (limiter_) process(block.part(0, before));
    const StereoBlock sound = block.part(before, through - before);
    return {first_out + before, sound, process(sound)};
}

}  // namespace mixdown::effects
