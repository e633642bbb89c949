#pragma once

#include <algorithm>
#include <atomic>

#include "live/timing.h"

namespace mixdown::live {

/// The frame that is being heard. It moves with the clock between callbacks, never goes back, and never runs past the
/// end of the block that is sounding.
class Playhead {
public:
    Playhead(SampleRate rate, Frame first) : rate_(rate), limit_(first), heard_(first) {}

    /// For the callback, which at `now` has filled a block of `size` frames with `frames` and then silence.
    /// The block's first frame will be heard after `latency`.
    void advance(Clock::time_point now, FrameRange frames, Frames size, Frames latency) noexcept {
        silence_ = (frames.empty() ? silence_ : 0) + size - frames.size();
        const Frames sound_ahead = frames.empty() ? latency - (silence_ - size) : latency;
        origin_ = (now + duration_of(sound_ahead - frames.begin, rate_)).time_since_epoch().count();
        limit_ = frames.end - std::max<Frames>(latency - silence_, 0);
    }

    /// For any other thread.
    Frame heard(Clock::time_point now) {
        const Frame limit = limit_;
        const std::chrono::duration<double> elapsed = now.time_since_epoch() - Clock::duration(origin_);
        const Frame frame = std::min(rate_.frames({elapsed.count()}), limit);
        Frame last = heard_;
        while (last < frame && !heard_.compare_exchange_weak(last, frame)) continue;
        return std::max(last, frame);
    }

private:
    SampleRate rate_;
    Frames silence_ = 0;                  ///< Since the last frame of the timeline.
    std::atomic<Clock::rep> origin_ = 0;  ///< When frame 0 would have been heard.
    std::atomic<Frame> limit_;
    std::atomic<Frame> heard_;
};

}  // namespace mixdown::live
