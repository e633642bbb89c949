// The sound of a real room, or of anything else that a recorded response describes.
#pragma once

#include "effects/effect.h"

namespace mixdown::effects {

struct ConvolutionSettings {
    std::shared_ptr<const ImpulseResponse> response;
    double mix = 0.3;
    Seconds predelay{0};
    bool normalize = true;
    bool realtime = false;
    bool operator==(const ConvolutionSettings&) const = default;
};

Descriptor describe(ConvolutionSettings& settings);
Traits traits(const ConvolutionSettings& settings, SampleRate rate);
std::unique_ptr<Effect> make_effect(const ConvolutionSettings& settings, const Placement& placement);

}  // namespace mixdown::effects
