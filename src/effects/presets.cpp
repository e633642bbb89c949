#include "effects/presets.h"

#include <array>

namespace mixdown::effects {

std::span<const ReverbPreset> reverb_presets() {
    static constexpr std::array kPresets{
        ReverbPreset{"room", {.decay{0.6}, .damping = 0.55, .predelay{0.005}, .size = 0.45}},
        ReverbPreset{"hall", {}},
        ReverbPreset{"cave", {.decay{4.5}, .damping = 0.35, .predelay{0.045}, .size = 1.5}},
        ReverbPreset{"plate", {.decay{1.6}, .damping = 0.15, .predelay{0}, .size = 0.6}},
        ReverbPreset{"booth", {.decay{0.25}, .damping = 0.7, .predelay{0.002}, .size = 0.2}},
        ReverbPreset{"chamber", {.decay{1.2}, .damping = 0.4, .predelay{0.012}, .size = 0.7}},
        ReverbPreset{"arena", {.decay{3.4}, .damping = 0.65, .predelay{0.06}, .size = 1.4}},
        ReverbPreset{"cathedral", {.decay{6.5}, .damping = 0.6, .predelay{0.035}, .size = 1.6}},
    };
    return kPresets;
}

}  // namespace mixdown::effects
