#pragma once

#include <string_view>

#include "dsp/surround.h"

namespace mixdown::report {

/// What people call the layout of that many channels.
constexpr std::string_view layout_name(int channels) {
    if (channels == dsp::kChannels71) return "7.1";
    if (channels == dsp::kChannels51) return "5.1";
    return channels == 1 ? "mono" : "stereo";
}

}  // namespace mixdown::report
