// A modulated delay line with no feedback (Dattorro, "Effect Design, Part 2", 1997). The sweeps of the two sides are
// a quarter turn apart.
#include "effects/chorus.h"

#include "effects/swept_delay.h"

namespace mixdown::effects {
namespace {

DelaySweep chorus_sweep(const ChorusSettings& settings) {
    return {.base{0.016},
            .full_swing{0.004},
            .depth = settings.depth,
            .speed = settings.speed,
            .right_phase = 0.25,
            .mix = settings.mix};
}

}  // namespace

Descriptor describe(ChorusSettings& settings) {
    return {"chorus", {mix_parameter(settings.mix), speed_parameter(settings.speed), depth_parameter(settings.depth)}};
}

Traits traits(const ChorusSettings& settings, SampleRate rate) { return chorus_sweep(settings).traits(rate); }

std::unique_ptr<Effect> make_effect(const ChorusSettings& settings, const Placement& placement) {
    return std::make_unique<SweptDelay>(chorus_sweep(settings), placement);
}

}  // namespace mixdown::effects
