#pragma once

#include <span>
#include <string_view>

#include "effects/reverb.h"

namespace mixdown::effects {

struct ReverbPreset {
    std::string_view name;
    ReverbSettings settings;
};

/// "hall" is among them, and equals ReverbSettings{}.
std::span<const ReverbPreset> reverb_presets();

}  // namespace mixdown::effects
