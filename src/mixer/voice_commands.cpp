// What each command does to a voice.
#include <utility>

#include "mixer/voice.h"

namespace mixdown::mixer {

void Voice::set(const SetValue& set, Keep& keep, const Timing& timing, Frame now) {
    const auto move = [&](dsp::Automation& automation, KeepSlot slot) {
        steer(automation, set.value, set.glide, timing.glide, now);
        std::swap(keeps[slot], keep);
    };
    switch (set.control) {
        case Control::gain: return move(gain_, for_gain);
        case Control::pan: return move(pan_, for_pan);
        case Control::pitch: return move(pitch_, for_pitch);
        case Control::hz: return move(hz_, for_hz);
        default: return;
    }
}

void Voice::set(const SetVector& set, Keep& keep, const Timing& timing, Frame now) {
    if (set.control == VectorControl::velocity && emitter_) {
        emitter_->set_velocity({set.value[0].constant, set.value[1].constant, set.value[2].constant});
    }
    if (set.control != VectorControl::position) return;
    if (emitter_) {
        emitter_->move(set.value, set.glide, timing.glide, now);
    } else {
        const bool at_once = now == started_ || set.glide.over.value_or(timing.glide) == 0;
        const auto sides = at_once ? std::nullopt : std::optional(dsp::pan_law(pan_.at(now)));
        emitter_.emplace(Location{set.value}, patch_->placement, sides, now);
    }
    std::swap(keeps[for_position], keep);
}

void Voice::set(const SetEnvelope& set, Keep& /*keep*/, const Timing& timing, Frame now) {
    if (envelope_.released()) return;
    if (set.envelope) return envelope_.replace(*set.envelope, now);
    envelope_.remove(timing.edge, now);
}

void Voice::set(const SetResampler& set, Keep& /*keep*/, const Timing& /*timing*/, Frame /*now*/) {
    resampler_ = set.resampler;
}

void Voice::set(const SetTapes& set, Keep& keep, const Timing& /*timing*/, Frame /*now*/) {
    if (tape_ == nullptr || set.tapes == nullptr || draw_.tape >= set.tapes->by_file.size()) return;
    const Tape* tape = &set.tapes->by_file[draw_.tape];
    // Played backward, a tail comes first, so a longer one moves every place on the tape.
    const Frames growth = tape->cut().loop || tape_->cut().loop ? 0 : tape->frames() - tape_->frames();
    if (tape->cut().reverse) {
        cursor_.position += Int128{growth} * kernels::kUnitStep;
    } else {
        fades_.extend_tape(growth);
    }
    tape_ = tape;
    pitch_shift_ = set.tapes->pitch_shift;
    std::swap(keeps[for_tapes], keep);
}

void Voice::stop(Frames fade, const Timing& timing, Frame now) {
    if (!envelope_.present() || now == started_ || held_) return fade_away(fade, now);
    end_ = std::min(end_, envelope_.release(std::max(fade, timing.edge), now));
}

void Voice::fade_away(Frames fade, Frame now) {
    const Frame end = now == started_ || held_ ? now : now + fade;
    if (end >= end_) return;
    exit_ = dsp::Ramp::over({now, end}, exit_.at(now), 0, dsp::Shape::equal_power);
    end_ = end;
}

void Voice::pause(const Timing& timing, Frame now) {
    // A stream's producer does not wait, so there is no place to hold.
    if (patch_->fixed_pitch) return fade_away(timing.edge, now);
    if (gate_.to != 0) gate_ = dsp::Ramp::over({now, now == started_ ? now : now + timing.edge}, gate_.at(now), 0);
}

void Voice::resume(const Timing& timing, Frame now) {
    if (gate_.to == 0) gate_ = dsp::Ramp::over({now, now + timing.edge}, gate_.at(now), 1);
}

bool Voice::listener_moved(bool jump) {
    if (emitter_) emitter_->disturb(jump);
    return emitter_.has_value();
}

}  // namespace mixdown::mixer
