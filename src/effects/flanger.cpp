// A comb of notches that sweeps up and down, the same on both sides.
#include "effects/swept_delay.h"

namespace mixdown::effects {
namespace {

/// Depth lengthens the sweep from a fixed short end, so that even a shallow one reaches the bright top of the effect.
DelaySweep flanger_sweep(const FlangerSettings& settings) {
    constexpr Seconds kShortest{0.0005};
    const Seconds swing{0.003 * settings.depth};
    return {.middle{kShortest.value + swing.value},
            .swing = swing,
            .speed = settings.speed,
            .feedback = settings.feedback,
            .mix = settings.mix};
}

}  // namespace

Traits traits(const FlangerSettings& settings, SampleRate rate) { return flanger_sweep(settings).traits(rate); }

std::unique_ptr<Effect> make_effect(const FlangerSettings& settings, SampleRate rate) {
    return std::make_unique<SweptDelay>(flanger_sweep(settings), rate);
}

}  // namespace mixdown::effects
