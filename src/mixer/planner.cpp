#include "mixer/planner.h"

#include <utility>

#include "dsp/pitch_band.h"

namespace mixdown::mixer {

Planner::Planner(const Setup& setup)
    : setup_(setup), timing_(setup), buses_(setup_, timing_), voices_({setup_, timing_, buses_, listener_}) {}

void Planner::reserve() {
    buses_.reserve();
    dsp::PitchBand::prepare_all();
}

void Planner::begin(Tile& tile, CommandSource& commands) {
    if (!std::exchange(begun_, true)) now_ = std::min<Frame>(commands.next_frame(), 0);
    tile.reset(now());
    voices_.begin_tile(tile);
    buses_.begin_tile(tile);
}

void Planner::plan(Tile& tile, Frame until, CommandSource& commands) {
    if (!begun_ || now_ < 0) return skip(tile, 0, commands);
    begin(tile, commands);
    MIXDOWN_EXPECTS(tile.capacity() >= setup_.lookahead);
    until = setup_.lookahead > 0 ? now_ - now_ % setup_.lookahead + setup_.lookahead
                                 : std::min(until, now_ + tile.capacity());
    const BusPlan& routing = buses_.routing().plan();
    while (now_ < until && settle_frame(tile, commands)) {
        const bool rerouted = tile.plan.version != routing.version;
        if (now_ > tile.frames.begin && (rerouted || tile.full())) break;
        if (rerouted) tile.plan = routing;
        voices_.describe(now_);
        buses_.describe(now_);
        now_ = std::min(next_change(commands), until);
    }
    tile.frames.end = now_;
}

void Planner::skip(Tile& tile, Frame until, CommandSource& commands) {
    begin(tile, commands);
    while (now_ < until && settle_frame(tile, commands)) {
        now_ = std::min(next_change(commands), until);
        if (tile.full()) break;
    }
}

bool Planner::settle_frame(Tile& tile, CommandSource& commands) {
    voices_.settle_due(now_);
    while (commands.next_frame() <= now_) {
        if (tile.full()) return false;
        Command command = commands.take(now_);
        std::visit([&](const auto& action) { apply(action, command); }, command.action);
        tile.retire(command.keep);
        if (std::holds_alternative<SetEffects>(command.action)) ++tile.effect_lists;
    }
    buses_.settle_due(now_, [&](const ActivityDuck& duck) {
        return voices_.activity(duck.by(), duck.threshold_power(), duck.lookahead(), now_);
    });
    return true;
}

Frame Planner::next_change(CommandSource& commands) const {
    // A live source may have got a late command since the frame was settled. It goes on the next one.
    return std::min({std::max(commands.next_frame(), now_ + 1), voices_.next_change(), buses_.next_change()});
}

void Planner::change_voices(CommandTarget target, FunctionRef<void(VoiceState&)> change) {
    voices_.change(target, now_, [&](VoiceState& voice) {
        change(voice);
        return true;
    });
}

template <typename Other>
void Planner::apply(const Other& action, Command& command) {
    if constexpr (requires { action.voice; }) {
        change_voices(CommandTarget::voice(action.voice),
                      [&](VoiceState& voice) { voice.set(action, command.keep, timing_, now_); });
    } else {
        buses_.apply(action, command.keep, now_);
    }
}

void Planner::apply(const Start& start, Command& command) { voices_.start(start, command.tag, command.keep, now_); }

void Planner::apply(const SetValue& set, Command& command) {
    if (set.target.kind == CommandTarget::Kind::voice) {
        const VoiceSlot* slot = voices_.named(set.target.index);
        const Frames crossfade = slot != nullptr && slot->voice->changes_panning(set) ? timing_.reroute : 0;
        return voices_.cross_over(set.target.index, crossfade, now_,
                                  [&](VoiceState& voice) { voice.set(set, command.keep, timing_, now_); });
    }
    buses_.apply(set, command.keep, now_);
    if (set.control == ScalarControl::pitch) change_voices(set.target, [](VoiceState&) {});
}

void Planner::apply(const SetVector& set, Command& command) {
    if (set.target.kind == CommandTarget::Kind::voice) {
        const VoiceSlot* slot = voices_.named(set.target.index);
        const Frames crossfade = slot != nullptr && slot->voice->changes_panning(set, setup_) ? timing_.reroute : 0;
        return voices_.cross_over(set.target.index, crossfade, now_, [&](VoiceState& voice) {
            voice.set(set, command.keep, {setup_, timing_, buses_, listener_}, now_);
        });
    }
    const Frames usual = buses_.routing().reached(kMaster) ? timing_.glide : 0;
    const auto move = [&](MovingVector& vector, KeepAlive& keys) {
        vector.steer(set.value, set.glide, usual, now_);
        std::swap(keys, command.keep);
    };
    if (set.control == VectorControl::position) move(listener_.position, listener_.position_keys);
    if (set.control == VectorControl::right) move(listener_.right, listener_.right_keys);
    if (set.control == VectorControl::up) move(listener_.up, listener_.up_keys);
    const bool jump = set.value[0].keys == nullptr && set.glide.over.value_or(usual) == 0;
    voices_.change(CommandTarget::bus(kMaster), now_, [&](VoiceState& voice) { return voice.listener_moved(jump); });
}

void Planner::apply(const SetClips& set, Command& command) {
    voices_.cross_over(set.voice, set.clips != nullptr ? timing_.reroute : 0, now_,
                       [&](VoiceState& voice) { voice.set(set, command.keep, now_); });
}

void Planner::apply(const SetParent& set, Command& command) {
    buses_.apply(set, command.keep, now_);
    change_voices(CommandTarget::bus(set.bus), [](VoiceState&) {});  // They take their pitch from their parents.
}

void Planner::apply(const Stop& stop, Command& /*command*/) {
    change_voices(stop.target, [&](VoiceState& voice) { voice.stop(stop.fade, timing_, now_); });
    if (stop.cut_tails && stop.target.kind == CommandTarget::Kind::bus) {
        buses_.cut_tails(static_cast<BusId>(stop.target.index), timing_.or_declick(stop.fade), now_);
    }
}

void Planner::apply(const Pause& pause, Command& /*command*/) {
    change_voices(pause.target, [&](VoiceState& voice) { voice.pause(timing_, now_); });
}

void Planner::apply(const Resume& resume, Command& /*command*/) {
    change_voices(resume.target, [&](VoiceState& voice) { voice.resume(timing_, now_); });
}

void Planner::apply(const RunOut& run_out, Command& /*command*/) {
    voices_.change(CommandTarget::bus(kMaster), now_, [&](VoiceState& voice) {
        const bool plays_it = voice.view() != nullptr && &voice.view()->clip() == run_out.clip;
        if (plays_it) voice.fade_away(0, now_);
        return plays_it;
    });
}

}  // namespace mixdown::mixer
