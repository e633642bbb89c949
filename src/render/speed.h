#pragma once

#include <cstddef>

#include "base/units.h"

namespace mixdown::render {

/// No value changes a bit. 0 leaves the choice to the renderer.
struct Speed {
    int threads = 0;
    Frames block = 0;

    /// With both chosen, for a job of that many frames and buses.
    [[nodiscard]] Speed settled(Frames frames, std::size_t buses) const;
};

}  // namespace mixdown::render
