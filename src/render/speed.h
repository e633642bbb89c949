#pragma once

#include <cstddef>

#include "base/units.h"

namespace mixdown::render {

inline constexpr int kMostThreads = 256;

/// No value changes a bit. 0 leaves the choice to the renderer.
struct SpeedOptions {
    int threads = 0;
    Frames block = 0;

    /// With both chosen, for a job of that many frames and buses. A look-ahead is the block.
    [[nodiscard]] SpeedOptions settled(Frames frames, std::size_t buses, Frames lookahead = 0) const;
};

}  // namespace mixdown::render
