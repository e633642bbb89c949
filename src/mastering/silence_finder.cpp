#include "mastering/silence_finder.h"

#include <algorithm>
#include <cmath>

namespace mixdown::mastering {

std::optional<FrameRange> SilenceFinder::add(const AudioBlock& block) noexcept {
    // Opus decodes silence to the smallest numbers that there are.
    constexpr float kZero = 1e-20F;
    const auto is_zero = [&](Frame at) {
        return std::ranges::all_of(block.used(), [at](const float* plane) { return std::abs(plane[at]) < kZero; });
    };
    FrameRange sound{0, block.frames};
    while (sound.begin < sound.end && is_zero(sound.begin)) ++sound.begin;
    while (sound.begin < sound.end && is_zero(sound.end - 1)) --sound.end;
    const Frame first = frame_;
    frame_ += block.frames;
    if (sound.empty()) return std::nullopt;
    const FrameRange zeros{zeros_from_, first + sound.begin};
    zeros_from_ = first + sound.end;
    if (zeros.size() < shortest_) return std::nullopt;
    last_end_ = zeros.end;
    return zeros;
}

}  // namespace mixdown::mastering
