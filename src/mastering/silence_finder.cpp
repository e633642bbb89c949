#include "mastering/silence_finder.h"

#include <algorithm>

namespace mixdown::mastering {

std::optional<FrameRange> SilenceFinder::add(const AudioBlock& block) noexcept {
    const auto is_zero = [&](Frame at) {
        return std::ranges::all_of(block.used(), [at](const float* plane) { return plane[at] == 0; });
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
