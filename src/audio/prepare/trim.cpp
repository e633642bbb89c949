#include "audio/prepare/trim.h"

#include <algorithm>
#include <vector>

namespace mixdown::audio {

FrameRange trimmed_part(const ClipPairs& pairs, FrameRange part, const TrimSettings& trim) {
    if (part.empty()) return part;
    const mixer::ClipFormat& format = pairs.front()->format();
    const Frames window = format.level_window();
    std::vector<float> powers((part.size() + window - 1) / window);
    for (const auto& pair : pairs) {
        auto next = powers.begin();
        mixer::for_each_window_power(*pair, part, [&](float power) {
            *next++ += power;
            return true;
        });
    }
    const double least = std::ranges::max(powers) * Decibels{2 * trim.threshold.value}.gain();
    const auto loud = [least](float power) { return power >= least; };
    const Frames first = std::find_if(powers.begin(), powers.end(), loud) - powers.begin();
    const Frames past = powers.rend() - std::find_if(powers.rbegin(), powers.rend(), loud);
    const Frames pad = format.rate.frames(trim.pad);
    return part.within({part.begin + first * window - pad, part.begin + past * window + pad});
}

bool is_silent(const ClipPairs& pairs, FrameRange part) {
    bool silent = true;
    for (const auto& pair : pairs) {
        if (silent) mixer::for_each_window_power(*pair, part, [&](float power) { return silent = power == 0; });
    }
    return silent;
}

}  // namespace mixdown::audio
