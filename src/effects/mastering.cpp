#include "effects/mastering.h"

#include "effects/limiter.h"

namespace mixdown::effects {

Mastering::Mastering(const MasteringSettings& settings, SampleRate rate)
    : trim_{.mono = settings.channels == 1, .gain = static_cast<float>(settings.gain.gain())} {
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

}  // namespace mixdown::effects
