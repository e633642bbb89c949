// When a voice counts as playing, for a duck that has a threshold.
#include <algorithm>

#include "mixer/voices.h"

#include "mixer/buses.h"

namespace mixdown::mixer {

Activity VoiceState::activity(float power, Frames lookahead, Frame now) const {
    if (view_ == nullptr || !view_->clip().has_levels()) return {true, kNever};
    const Cursor here = cursor(now);
    const double speed = static_cast<double>(here.step) * 0x1p-32;
    const auto reached = [&](Frame frame) {
        return now + math::ceil((static_cast<double>(frame) - here.frames()) / speed);
    };

    // Silence is searched a little further than it has to be, so that the next search need not come soon.
    constexpr Frames kBeyond = 1 << 14;
    const Frame searched = here.whole() + 2 * math::ceil(static_cast<double>(lookahead) * speed) + kBeyond;
    const Frame loud = first_frame_above({view_, pairs_}, {here.whole(), searched}, power);
    if (loud == kNever) return {};
    const Frame due = reached(loud) - lookahead;
    if (due > now || loud >= searched) return {false, std::max(due, now + 1)};
    return {true, reached(view_->level_at(loud).until)};
}

Activity Voices::activity(BusId bus, float power, Frames lookahead, Frame now) {
    Activity all;
    for (Index i = playing_.first; i != kNone; i = slots_[i].by_start.next) {
        VoiceSlot& slot = slots_[i];
        if (!slot.sounding || !context_.buses.routing().lies_within(slot.bus, bus)) continue;
        const Activity own = slot.promoted(context_.timing).activity(power, lookahead, now);
        if (own.active) return own;
        all.until = std::min(all.until, own.until);
    }
    return all;
}

}  // namespace mixdown::mixer
