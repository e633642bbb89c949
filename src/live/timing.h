// The lengths that the threads of live playback agree on.
#pragma once

#include <chrono>

#include "base/units.h"

namespace mixdown::live {

using Clock = std::chrono::steady_clock;

/// The callback cuts a longer block into tiles of this many frames.
inline constexpr Frames kLongestTile = 1024;
/// How far ahead of the mixer commands are sent and files are decoded.
inline constexpr Seconds kLead{2};
/// How often the callback's helpers look for work. It never wakes them, as that would take a lock or a system call.
inline constexpr std::chrono::milliseconds kTick{10};

inline Clock::duration duration_of(Frames frames, SampleRate rate) {
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(rate.seconds(frames).value));
}

}  // namespace mixdown::live
