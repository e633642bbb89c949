// The one way in which a value moves: gain, pan, pitch, cutoff, fades and envelope stages alike.
#pragma once

#include <cstdint>

#include "base/units.h"

namespace mixdown::dsp {

enum class Shape : std::uint8_t {
    linear,
    exponential,  ///< Even in decibels or octaves. A value of 0 counts as -100 dB until the ramp lands.
    smooth,       ///< Smoothstep.
    equal_power,  ///< A quarter of a sine on the way up, and of a cosine on the way down.
    approach,     ///< (1 - e^-5p) / (1 - e^-5), as a capacitor charges.
};

/// A pure function of the frame, so it can be skipped into and cut anywhere. It holds `from` before it and `to` after.
struct Ramp {
    double from = 0;
    double to = 0;
    Frame origin = 0;
    double length = 0;  ///< In frames. Whole, unless the ramp follows a pitched clip's own time.
    double lead = 0;    ///< How far into the ramp `origin` lies, for the same reason.
    Shape shape = Shape::linear;

    static constexpr Ramp steady(double value) { return {value, value, -kNever}; }
    static constexpr Ramp over(FrameRange frames, double from, double to, Shape shape = Shape::linear) {
        return {from, to, frames.begin, static_cast<double>(frames.size()), 0, shape};
    }

    /// The first frame on which the value is `to`.
    [[nodiscard]] constexpr Frame end() const { return origin + math::ceil(length - lead); }
    [[nodiscard]] constexpr bool moves_at(Frame frame) const { return from != to && frame < end(); }
    [[nodiscard]] double at(Frame frame) const { return moves_at(frame) ? on_the_way(frame) : to; }

    /// The values of `frames`, all before end(), within 1e-8 of at(). These write up to kOverrun values too many.
    void fill(FrameRange frames, float* values) const;
    void multiply(FrameRange frames, float* values) const;

    bool operator==(const Ramp&) const = default;

private:
    [[nodiscard]] double on_the_way(Frame frame) const;
};

}  // namespace mixdown::dsp
