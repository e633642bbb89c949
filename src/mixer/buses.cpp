#include "mixer/buses.h"

#include <algorithm>
#include <numeric>

namespace mixdown::mixer {

Buses::Buses(const Setup& setup, const MoveTimes& timing)
    : timing_(timing),
      buses_(setup.buses, Bus{BusControls(setup.rate)}),
      routing_(setup.buses, timing.reroute),
      changes_(setup.buses) {
    changed_.reserve(setup.buses);
    ducked_.reserve(setup.buses);
    ducked_by_words_.reserve(setup.buses);
}

void Buses::begin_tile(Tile& tile) {
    tile_ = &tile;
    changed_.resize(buses_.size());
    std::iota(changed_.begin(), changed_.end(), BusId{0});
    for (Bus& bus : buses_) bus.changed = true;
}

void Buses::settle_due(Frame now, FunctionRef<Activity(const ActivityDuck&)> words) {
    const auto is_active = [&](BusId bus) { return buses_[bus].voices_within > 0; };
    const auto activity = [&](const ActivityDuck& duck) {
        return is_active(duck.by()) && duck.follows_words() ? words(duck) : Activity{is_active(duck.by())};
    };
    if (activity_changed_) {
        for (const BusId bus : ducked_) {
            for (const ActivityDuck& duck : buses_[bus].controls.ducking()->by_activity) {
                if (duck.source_active() != is_active(duck.by())) changes_.schedule(bus, now);
            }
        }
        activity_changed_ = false;
    }
    routing_.settle(now);
    while (changes_.next_frame() <= now) {
        const auto id = static_cast<BusId>(changes_.next_item());
        Bus& bus = buses_[id];
        // After a cut of its tails, what was sounding all along fades back in. What starts just now needs no fade.
        const bool interrupted =
            bus.controls.clears_at(now) && ((is_active(id) && bus.active_since < now) || routing_.receives_sends(id));
        changes_.schedule(id, bus.controls.settle(now, interrupted ? timing_.reroute : 0, *tile_, activity));
        if (!bus.changed) changed_.push_back(id);
        bus.changed = true;
    }
}

void Buses::describe(Frame now) {
    auto& spans = tile_->bus_spans;
    for (const BusId id : changed_) {
        Tile::Bus& list = tile_->buses[id];
        const auto index = static_cast<SpanIndex>(spans.size());
        if (list.last_span != kNoSpan) spans[list.last_span].frames.end = now;
        (list.last_span == kNoSpan ? list.first_span : spans[list.last_span].next) = index;
        list.last_span = index;
        buses_[id].controls.describe(spans.emplace_back(), *tile_, now);
        buses_[id].changed = false;
    }
    changed_.clear();
}

void Buses::apply(const SetValue& set, KeepAlive& keep, Frame now) {
    const auto bus = static_cast<BusId>(set.target.index);
    const bool cutoff = set.control == ScalarControl::lowpass || set.control == ScalarControl::highpass;
    const Frames usual = !routing_.reached(bus) ? 0 : cutoff ? timing_.sweep : timing_.glide;
    buses_[bus].controls.set(set, keep, usual, now);
    if (set.control == ScalarControl::pitch) {
        any_pitch_ = true;
    } else {
        changes_.schedule(bus, now);
    }
}

void Buses::apply(const SetParent& set, KeepAlive& /*keep*/, Frame now) {
    const BusId former = routing_.parent(set.bus);
    if (!routing_.set_parent(set.bus, set.parent, now)) return;
    add_within(set.parent, buses_[set.bus].voices_within, now);
    add_within(former, -buses_[set.bus].voices_within, now);
    voice_changed(former, now);
}

void Buses::apply(const SetSends& set, KeepAlive& keep, Frame now) {
    routing_.set_sends(set.bus, *set.sends, set.over, now);
    std::swap(buses_[set.bus].send_keys, keep);
}

void Buses::apply(const SetEffectValue& set, KeepAlive& keep, Frame now) {
    buses_[set.bus].controls.set(set, keep, routing_.reached(set.bus) ? timing_.glide : 0, now);
    changes_.schedule(set.bus, now);
}

void Buses::apply(const SetEffects& set, KeepAlive& keep, Frame now) {
    routing_.set_key_inputs(set.bus, set.plan->key_buses, now);
    buses_[set.bus].controls.set_effects(set.state, keep, fade_for(set.bus), now);
    changes_.schedule(set.bus, now);
}

void Buses::apply(const SetDucks& set, KeepAlive& keep, Frame now) {
    buses_[set.bus].controls.set_ducking(set.ducking, keep, fade_for(set.bus), now);
    routing_.set_ducking(set.bus, set.ducking, now);
    std::erase(ducked_, set.bus);
    std::erase(ducked_by_words_, set.bus);
    if (set.ducking != nullptr && !set.ducking->by_activity.empty()) {
        ducked_.push_back(set.bus);
        if (std::ranges::any_of(set.ducking->by_activity, &ActivityDuck::follows_words))
            ducked_by_words_.push_back(set.bus);
        for (ActivityDuck& duck : set.ducking->by_activity) duck.expect(buses_[duck.by()].announced, now);
    }
    changes_.schedule(set.bus, now);
}

void Buses::apply(const Announce& announce, KeepAlive& /*keep*/, Frame now) {
    for (BusId bus = announce.bus;; bus = routing_.parent(bus)) {
        buses_[bus].announced = std::max(buses_[bus].announced, now + announce.lead);
        if (bus == kMaster) break;
    }
    for (const BusId bus : ducked_) {
        for (ActivityDuck& duck : buses_[bus].controls.ducking()->by_activity) {
            if (routing_.lies_within(announce.bus, duck.by()) && duck.announce(announce, now)) {
                changes_.schedule(bus, now);
            }
        }
    }
}

void Buses::cut_tails(BusId root, Frames fade, Frame now) {
    for (std::size_t index = 0; index < buses_.size(); ++index) {
        const auto bus = static_cast<BusId>(index);
        if (!routing_.lies_within(bus, root)) continue;
        buses_[bus].controls.cut_tails(fade, now);
        changes_.schedule(bus, now);
    }
}

void Buses::count_voice(BusId bus, bool sounding, Frame now) {
    count_send(bus, sounding, now);
    add_within(bus, sounding ? 1 : -1, now);
}

void Buses::count_send(BusId bus, bool sounding, Frame now) {
    buses_[bus].voices += sounding ? 1 : -1;
    buses_[bus].last_voice = now;
    routing_.reach(bus);
}

void Buses::review_words(BusId source, Frame now) {
    for (const BusId bus : ducked_by_words_) {
        for (const ActivityDuck& duck : buses_[bus].controls.ducking()->by_activity) {
            if (duck.follows_words() && routing_.lies_within(source, duck.by())) changes_.schedule(bus, now);
        }
    }
}

void Buses::add_within(BusId bus, std::int32_t voices, Frame now) {
    for (;; bus = routing_.parent(bus)) {
        std::int32_t& within = buses_[bus].voices_within;
        if (within == 0) buses_[bus].active_since = now;
        activity_changed_ = activity_changed_ || within == 0 || within + voices == 0;
        within += voices;
        if (bus == kMaster) return;
    }
}

bool Buses::watch_pitch_chain(BusId bus, SpanEnd& span_end) {
    for (bool moving = false;; bus = routing_.parent(bus)) {
        moving = span_end.watch(buses_[bus].controls.pitch) || moving;
        if (bus == kMaster) return moving;
    }
}

double Buses::chain_pitch(BusId bus, Frame frame) const {
    for (double pitch = 1;; bus = routing_.parent(bus)) {
        pitch *= buses_[bus].controls.pitch.ramp().at(frame);
        if (bus == kMaster) return pitch;
    }
}

}  // namespace mixdown::mixer
