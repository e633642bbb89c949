// What each command does to a voice.
#include <utility>

#include "mixer/voice.h"

namespace mixdown::mixer {

void VoiceState::set(const SetValue& set, KeepAlive& keep, const MoveTimes& timing, Frame now) {
    const auto move = [&](dsp::Automation& automation, KeepSlot slot) {
        steer(automation, set.value, set.glide, timing.glide, now);
        std::swap(keeps[slot], keep);
    };
    centred_ = centred_ && set.control != ScalarControl::pan && set.control != ScalarControl::azimuth;
    switch (set.control) {
        case ScalarControl::gain: return move(gain_, for_gain);
        case ScalarControl::pan: return by_azimuth_ ? void() : move(pan_, for_pan);
        case ScalarControl::azimuth:
            // The front speakers stand where the ends of a pan are.
            if (!std::exchange(by_azimuth_, true)) pan_ = dsp::Automation(30 * pan_.at(now));
            return move(pan_, for_pan);
        case ScalarControl::pitch: return move(pitch_, for_pitch);
        case ScalarControl::hz: return move(hz_, for_hz);
        default: return;
    }
}

void VoiceState::set(const SetVector& set, KeepAlive& keep, const VoiceContext& context, Frame now) {
    const MoveTimes& timing = context.timing;
    if (set.control == VectorControl::velocity && emitter_) {
        emitter_->set_velocity({set.value[0].constant, set.value[1].constant, set.value[2].constant});
    }
    if (set.control != VectorControl::position) return;
    centred_ = false;
    if (emitter_) {
        emitter_->move(set.value, set.glide, timing.glide, now);
    } else {
        const bool at_once =
            now == started_ || changes_panning(set, context.setup) || set.glide.over.value_or(timing.glide) == 0;
        const auto sides = at_once ? std::nullopt : std::optional(dsp::pan_law(pan_.at(now)));
        emitter_.emplace(Location{set.value}, patch_->distance, sides, now);
    }
    std::swap(keeps[for_position], keep);
}

void VoiceState::set(const SetEnvelope& set, KeepAlive& /*keep*/, const MoveTimes& timing, Frame now) {
    if (envelope_.released()) return;
    if (set.envelope) return envelope_.replace(*set.envelope, now == started_ ? 0 : timing.rise, now);
    envelope_.remove(timing.edge, now);
}

void VoiceState::set(const SetResampler& set, KeepAlive& /*keep*/, const MoveTimes& /*timing*/, Frame /*now*/) {
    resampler_ = set.resampler;
}

void VoiceState::set(const SetClips& set, KeepAlive& keep, Frame /*now*/) {
    if (view_ == nullptr || set.clips == nullptr || draw_.view >= set.clips->files()) return;
    const ClipView* view = set.clips->of_file(draw_.view).data();
    // Played backward, a tail comes first, so a longer one moves every place on the view.
    const Frames growth = view->cut().loop || view_->cut().loop ? 0 : view->frames() - view_->frames();
    if (view->cut().reverse) {
        cursor_.position += Int128{growth} * kernels::kUnitStep;
        fades_.extend_beginning(growth);
    } else {
        fades_.extend_view(growth);
    }
    fades_.set_faded_out(set.clips->faded_out);
    view_ = view;
    pairs_ = set.clips->pairs;
    pitch_shift_ = set.clips->pitch_shift;
    std::swap(keeps[for_clips], keep);
}

bool VoiceState::can_cross_over(Frame now) const { return now > started_ && gate_.to != 0; }

void VoiceState::cross_out(Frames crossfade, Frame now) {
    gate_ = dsp::Ramp::over({now, now + crossfade}, gate_.at(now), 0);
    end_ = std::min(end_, now + crossfade);
}

void VoiceState::cross_in(Frames crossfade, Frame now) { gate_ = dsp::Ramp::over({now, now + crossfade}, 0, 1); }

void VoiceState::stop(Frames fade, const MoveTimes& timing, Frame now) {
    if (!envelope_.present() || now == started_ || held_) return fade_away(timing.or_declick(fade), now);
    end_ = std::min(end_, envelope_.release(std::max(fade, timing.edge), now));
}

void VoiceState::fade_away(Frames fade, Frame now) {
    const Frame end = now == started_ || held_ ? now : now + fade;
    if (end >= end_) return;
    exit_ = dsp::Ramp::over({now, end}, exit_.at(now), 0, dsp::Shape::equal_power);
    end_ = end;
}

void VoiceState::pause(const MoveTimes& timing, Frame now) {
    // A stream's producer does not wait, so there is no place to hold.
    if (patch_->fixed_pitch) return fade_away(timing.edge, now);
    if (gate_.to != 0) gate_ = dsp::Ramp::over({now, now == started_ ? now : now + timing.edge}, gate_.at(now), 0);
}

void VoiceState::resume(const MoveTimes& timing, Frame now) {
    if (gate_.to == 0) gate_ = dsp::Ramp::over({now, now + timing.edge}, gate_.at(now), 1);
}

bool VoiceState::listener_moved(bool jump) {
    if (emitter_) emitter_->disturb(jump);
    return emitter_.has_value();
}

}  // namespace mixdown::mixer
