// A control that follows a list of keys, one ramp at a time.
#pragma once

#include <span>
#include <vector>

#include "dsp/ramp.h"

namespace mixdown::dsp {

struct Keyframe {
    Frame at = 0;  ///< Counted from the command that brought the key, unless `absolute`.
    double value = 0;
    Shape shape = Shape::linear;  ///< Of the ramp that leads to `value`.
    bool absolute = false;
};

/// In order of time, and never empty. Two keys on one frame make a jump.
using Keyframes = std::vector<Keyframe>;

/// A constant, or keys that outlive it.
struct ControlValue {
    double constant = 0;
    const Keyframes* keys = nullptr;
};

/// Time only moves forward: each call's frame is at least the last call's.
class Automation {
public:
    explicit Automation(double value = 0) : ramp_(Ramp::steady(value)) {}
    Automation(ControlValue value, Frame now) : Automation(value.constant) {
        if (value.keys != nullptr) follow(*value.keys, now);
    }

    /// Leaves from wherever the value stands, and cancels any keys.
    void move_to(double target, FrameRange frames, Shape shape);
    /// The first key's value holds from `now` until that key.
    void follow(const Keyframes& keys, Frame now);

    /// Takes up the ramp that is in force at `now`.
    void advance(Frame now) {
        if (now >= change_) take_up(now);
    }
    [[nodiscard]] const Ramp& ramp() const { return ramp_; }
    /// The frame at which ramp() stops being in force, or kNever.
    [[nodiscard]] Frame next_change() const { return change_; }
    /// The value at any frame from the last advance() on, by the commands given so far.
    [[nodiscard]] double at(Frame frame) const { return frame < change_ ? ramp_.at(frame) : peek(frame); }

private:
    void take_up(Frame now);
    [[nodiscard]] double peek(Frame frame) const;
    [[nodiscard]] Frame frame_of(const Keyframe& key) const { return key.absolute ? key.at : key_origin_ + key.at; }

    Ramp ramp_;
    Frame change_ = kNever;
    std::span<const Keyframe> keys_;  ///< The key that ramp() leads to, and those after it.
    Frame key_origin_ = 0;
};

}  // namespace mixdown::dsp
