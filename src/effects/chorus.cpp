// A second voice, a little late and wavering in pitch. The two sides waver a quarter turn apart.
#include "effects/swept_delay.h"

namespace mixdown::effects {
namespace {

DelaySweep chorus_sweep(const ChorusSettings& settings) {
    return {.middle{0.016},
            .swing{0.004 * settings.depth},
            .speed = settings.speed,
            .right_phase = 0.25,
            .mix = settings.mix};
}

}  // namespace

Traits traits(const ChorusSettings& settings, SampleRate rate) { return chorus_sweep(settings).traits(rate); }

std::unique_ptr<Effect> make_effect(const ChorusSettings& settings, SampleRate rate) {
    return std::make_unique<SweptDelay>(chorus_sweep(settings), rate);
}

}  // namespace mixdown::effects
