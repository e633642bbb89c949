// The quantities that audio code passes around, each with its unit in its type.
#pragma once

#include <cstdint>
#include <limits>

#include "base/math.h"

namespace mixdown {

/// A place on a timeline or in a clip. A frame holds one sample for each channel.
using Frame = std::int64_t;
/// A length, in frames.
using Frames = std::int64_t;

/// Later than any frame, yet safe to add a length to.
inline constexpr Frame kNever = std::numeric_limits<Frame>::max() / 4;

__extension__ using Int128 = __int128;

/// Rounds down, also below 0. `divisor` is above 0.
constexpr std::int64_t floor_divide(std::int64_t dividend, std::int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

struct FrameRange {
    Frame begin = 0;
    Frame end = 0;  ///< Exclusive.

    [[nodiscard]] constexpr Frames size() const { return end - begin; }
    [[nodiscard]] constexpr bool empty() const { return end <= begin; }
    [[nodiscard]] constexpr FrameRange within(FrameRange other) const {
        return {begin > other.begin ? begin : other.begin, end < other.end ? end : other.end};
    }
    bool operator==(const FrameRange&) const = default;
};

/// Calls `visit` on `range` in pieces of at most `most` frames.
template <typename Visit>
void for_each_piece(FrameRange range, Frames most, const Visit& visit) {
    for (Frame at = range.begin; at < range.end; at += most) visit(range.within({at, at + most}));
}

struct Seconds {
    double value = 0;
    bool operator==(const Seconds&) const = default;
};

struct Hertz {
    double value = 0;
    bool operator==(const Hertz&) const = default;
};

struct Decibels {
    double value = 0;

    /// `gain` must be above 0.
    static Decibels from_gain(double gain) { return {20 * math::log10(gain)}; }
    [[nodiscard]] double gain() const { return math::exp10(value / 20); }
    bool operator==(const Decibels&) const = default;
};

struct Semitones {
    double value = 0;

    /// Exact for whole octaves.
    [[nodiscard]] double ratio() const { return math::exp2(value / 12); }
};

struct SampleRate {
    std::int32_t hz = 48'000;

    /// To the nearest frame, a half upward.
    [[nodiscard]] Frames frames(Seconds time) const { return math::nearest(time.value * hz); }
    [[nodiscard]] constexpr Frames milliseconds(std::int64_t count) const { return (count * hz + 500) / 1000; }
    [[nodiscard]] constexpr Seconds seconds(Frames length) const { return {static_cast<double>(length) / hz}; }
    bool operator==(const SampleRate&) const = default;
};

}  // namespace mixdown
