#include "dsp/automation.h"

namespace mixdown::dsp {

void Automation::move_to(double target, FrameRange frames, Shape shape) {
    ramp_ = Ramp::over(frames, at(frames.begin), target, shape);
    keys_ = {};
    change_ = frames.end;
    if (!ramp_.moves_at(frames.begin)) take_up(frames.begin);
}

void Automation::follow(const Keyframes& keys, Frame now) {
    keys_ = keys;
    key_origin_ = now;
    ramp_ = Ramp::steady(keys.front().value);
    change_ = frame_of(keys.front());
    advance(now);
}

void Automation::take_up(Frame now) {
    // Mostly one key has passed. A search serves a voice that starts in the middle of many absolute keys.
    // Relative and absolute keys can fall out of order in a repeat, so no step here counts on their order.
    std::size_t passed = 0;
    for (std::size_t leap = 1; leap > 0;) {
        const bool behind = passed + leap < keys_.size() && frame_of(keys_[passed + leap]) <= now;
        passed += behind ? leap : 0;
        leap = behind ? 2 * leap : leap / 2;
    }
    if (passed + 1 >= keys_.size()) {
        ramp_ = Ramp::steady(keys_.empty() ? ramp_.to : keys_.back().value);
        keys_ = {};
        change_ = kNever;
        return;
    }
    const Keyframe& last = keys_[passed];
    keys_ = keys_.subspan(passed + 1);
    change_ = frame_of(keys_.front());
    ramp_ = Ramp::over({frame_of(last), change_}, last.value, keys_.front().value, keys_.front().shape);
}

double Automation::peek(Frame frame) const {
    Automation later = *this;
    later.take_up(frame);
    return later.ramp_.at(frame);
}

}  // namespace mixdown::dsp
