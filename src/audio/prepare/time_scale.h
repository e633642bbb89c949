#pragma once

#include "base/units.h"

namespace mixdown::audio {

/// The straight line through frame 0 on which input frame `from` is output frame `to`.
struct TimeScale {
    Frames from = 1;
    Frames to = 1;

    [[nodiscard]] double tempo() const { return static_cast<double>(from) / static_cast<double>(to); }
    [[nodiscard]] Frame input_at(Frame output) const { return static_cast<Frame>(Int128{output} * from / to); }
    [[nodiscard]] Frame output_at(Frame input) const { return static_cast<Frame>(Int128{input} * to / from); }

    bool operator==(const TimeScale&) const = default;
};

}  // namespace mixdown::audio
