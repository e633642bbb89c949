#include "effects/presets.h"

#include <array>

namespace mixdown::effects {

std::span<const ReverbPreset> reverb_presets() {
    static constexpr std::array kPresets{
        ReverbPreset{"room", {.decay{0.6}, .damping = 0.55, .predelay{0.005}, .size = 0.45}},
        ReverbPreset{"hall", {}},
        ReverbPreset{"cave", {.decay{4.5}, .damping = 0.35, .predelay{0.045}, .size = 1.5}},
        ReverbPreset{"plate", {.decay{1.6}, .damping = 0.15, .predelay{0}, .size = 0.6}},
    };
    return kPresets;
}

}  // namespace mixdown::effects
