#pragma once

#include <algorithm>

#include "dsp/automation.h"
#include "mixer/commands.h"

namespace mixdown::mixer {

/// It has no corner at either end, so it spreads a cut's energy least.
inline constexpr dsp::Shape kDeclickShape = dsp::Shape::smooth;

/// The lengths that the mixer gives to moves of its own. Integer arithmetic has only hard edges.
struct MoveTimes {
    explicit MoveTimes(const Setup& setup)
        : rise(setup.rate.milliseconds(3)), cell(setup.rate.hz / 375), declick(setup.declick) {
        if (setup.arithmetic == Arithmetic::int16) return;
        edge = setup.rate.milliseconds(2);
        cut = setup.rate.milliseconds(3);
        reroute = setup.rate.milliseconds(5);
        glide = setup.rate.milliseconds(10);
        sweep = setup.rate.milliseconds(30);
    }

    /// For a stop or a change of music, which may have no fade of its own.
    [[nodiscard]] Frames or_declick(Frames fade) const { return fade > 0 ? fade : declick; }

    Frames edge = 0;     ///< A pause, a resume, and the shortest attack and release.
    Frames cut = 0;      ///< The fade of a voice that is replaced or cut short.
    Frames reroute = 0;  ///< A change of routes, effects or ducks.
    Frames glide = 0;    ///< A `set` with no length of its own...
    Frames sweep = 0;    ///< ...and one of a cutoff.
    Frames rise;         ///< From a voice's level to the top of a new envelope.
    Frames cell;         ///< A moving pitch or place is worked out this often, and joined by straight lines.
    Frames declick;
};

/// Finds the first frame after `now` on which something stops being one smooth piece.
class SpanEnd {
public:
    explicit SpanEnd(Frame now) : now_(now) {}

    [[nodiscard]] Frame now() const { return now_; }
    [[nodiscard]] Frame frame() const { return frame_; }

    void until(Frame frame) {
        if (frame > now_) frame_ = std::min(frame_, frame);
    }

    /// Each returns whether the value is moving.
    bool watch(const dsp::Ramp& ramp) {
        if (!ramp.moves_at(now_)) return false;
        until(ramp.end());
        return true;
    }
    bool watch(dsp::Automation& automation) {
        automation.advance(now_);
        until(automation.next_change());
        return automation.ramp().moves_at(now_);
    }

private:
    Frame now_;
    Frame frame_ = kNever;
};

/// Whether something plays, and up to which frame that is sure unless it changes.
struct Activity {
    bool active = false;
    Frame until = kNever;
};

/// Carries out a `set`: `usual` is the length for a glide that names none.
inline void steer(dsp::Automation& automation, dsp::ControlValue value, Glide glide, Frames usual, Frame now) {
    if (value.keys != nullptr) return automation.follow(*value.keys, now);
    automation.move_to(value.constant, {now, now + glide.over.value_or(usual)}, glide.shape);
}

}  // namespace mixdown::mixer
