#include "effects/pitch_shift.h"

#include "base/limits.h"

namespace mixdown::effects {

Descriptor describe(PitchShiftSettings& settings) {
    return {
        "pitch_shift",
        {{"ratio", &settings.ratio, "The factor on a voice's speed", {limits::kLowestPitch, limits::kHighestPitch}}},
        Hosts::voices_only,
        R"(a bus has a "pitch")"};
}

Traits traits(const PitchShiftSettings& /*settings*/, SampleRate /*rate*/) { return {}; }

std::unique_ptr<Effect> make_effect(const PitchShiftSettings& /*settings*/, const Placement& /*placement*/) {
    return nullptr;
}

}  // namespace mixdown::effects
