// Turns overs down where a master has no limiter: a look-ahead sample-peak limiter with a finite memory.
//
// The gain on a frame follows from the 0.1 s before it and the 2 ms after it alone. So a range needs only a short
// pre-roll, and a mix with no over passes bit for bit, at the cost of carrying a few frames from block to block.
#pragma once

#include "base/audio_block.h"
#include "mastering/moving_windows.h"

namespace mixdown::mastering {

/// The samples beyond full scale in some part of a mix, before they were turned down.
struct Overs {
    Frame first = kNever;
    Frame highest = 0;  ///< The place of `peak`.
    float peak = 0;

    [[nodiscard]] bool any() const { return first != kNever; }
    void add(const Overs& later) {
        first = std::min(first, later.first);
        if (later.peak <= peak) return;
        highest = later.highest;
        peak = later.peak;
    }
};

/// The reduction that an over needs is held for longer than a period of 25 Hz, so a steady tone gets a steady gain.
/// A moving mean lets it go in a straight line, and two short ones round the way in, which ends on the over.
class OverGuard {
public:
    OverGuard(SampleRate rate, int channels);

    [[nodiscard]] Frames latency() const noexcept { return latency_; }
    /// How far back an over can lie and still change a frame.
    [[nodiscard]] Frames memory() const noexcept { return hold_frames_ + release_frames_ + 2 * latency_; }
    [[nodiscard]] bool at_rest() const noexcept { return until_rest_ == 0; }

    /// Delays `block` by writing the frames that it has held back into the lead room before it.
    AudioBlock delay(const AudioBlock& block) noexcept;

    struct Outcome {
        Overs overs;
        float lowest_gain = 1;
    };
    /// Works in place on the next part of what delay() has returned, which starts on frame `first`. It may be left
    /// out while it is at rest and the block had no over. Unless `gains` is null, it gets the gain of each frame.
    Outcome turn_down(const AudioBlock& part, Frame first, float* gains) noexcept;

private:
    float next_gain(float coming_peak) noexcept;

    Frames latency_;
    Frames hold_frames_;
    Frames release_frames_;
    Frames mean_frames_;
    AudioBuffer held_back_;
    MovingMax hold_;
    MovingSum release_;
    MovingSum first_sum_;
    MovingSum second_sum_;
    Frames until_rest_ = 0;
};

}  // namespace mixdown::mastering
