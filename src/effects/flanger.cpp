// A short modulated delay line with feedback (Dattorro, "Effect Design, Part 2", 1997), the same on both sides.
#include "effects/flanger.h"

#include "effects/swept_delay.h"

namespace mixdown::effects {
namespace {

/// The shortest delay is fixed and the depth sets the longest, so even a shallow sweep reaches the highest notches.
DelaySweep flanger_sweep(const FlangerSettings& settings) {
    return {.base{0.0005},
            .full_swing{0.003},
            .one_sided = true,
            .depth = settings.depth,
            .speed = settings.speed,
            .feedback = settings.feedback,
            .mix = settings.mix};
}

}  // namespace

Descriptor describe(FlangerSettings& settings) {
    return {"flanger",
            {
                mix_parameter(settings.mix),
                {"feedback", &settings.feedback, "The share that is fed back", {-0.99, 0.99}, Mobility::movable},
                speed_parameter(settings.speed),
                depth_parameter(settings.depth),
            }};
}

Traits traits(const FlangerSettings& settings, SampleRate rate) { return flanger_sweep(settings).traits(rate); }

std::unique_ptr<Effect> make_effect(const FlangerSettings& settings, const Placement& placement) {
    return std::make_unique<SweptDelay>(flanger_sweep(settings), placement);
}

}  // namespace mixdown::effects
