// The scene's units of time, and the terms that are written in them.
#pragma once

#include <optional>
#include <string_view>

#include "base/rational.h"

namespace mixdown::scene {

/// One term of a time that has the look of a number with a unit, of minutes and seconds, or of a timecode.
struct TimeLiteral {
    enum class Status : std::uint8_t { fine, malformed, needs_fps, needs_bpm };
    Rational frames;
    bool timecode = false;
    Status status = Status::fine;
    std::string_view complaint;  ///< If it is malformed.
};

struct TimeBase {
    SampleRate rate;
    std::optional<Rational> fps;
    std::optional<Rational> bpm;
    int beats_per_bar = 4;
    Rational origin;  ///< The start timecode, in output frames.
    bool has_start_timecode = false;
    bool starts_drop_frame = false;  ///< The start timecode is drop-frame, and so is one that has no semicolon.

    /// `term` in frames at `in`, whose frames `smp` counts too. Nothing if it can only be a name.
    [[nodiscard]] std::optional<TimeLiteral> literal(std::string_view term, SampleRate in) const;
};

/// A number or a fraction. 23.976 and its like stand for the exact rates.
std::optional<Rational> frame_rate_in(std::string_view text);

}  // namespace mixdown::scene
