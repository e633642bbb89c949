// The planner's buses: their controls, their routing, and which of them have voices.
#pragma once

#include <vector>

#include "mixer/bus_controls.h"
#include "mixer/change_queue.h"
#include "mixer/routing.h"

namespace mixdown::mixer {

class Buses {
public:
    Buses(const Setup& setup, const MoveTimes& timing);
    void reserve() { routing_.reserve(); }

    [[nodiscard]] const Routing& routing() const { return routing_; }
    [[nodiscard]] Frames tail(BusId bus) const { return buses_[bus].controls.tail(); }
    /// When the bus's own voices last fell silent: kNever while one sounds, and -kNever if none ever has.
    [[nodiscard]] Frame silent_from(BusId bus) const {
        return buses_[bus].voices > 0 ? kNever : buses_[bus].last_voice;
    }

    void begin_tile(Tile& tile);
    [[nodiscard]] Frame next_change() const { return std::min(changes_.next_frame(), routing_.next_change()); }
    /// Comes after the frame's commands, so that a voice that follows another at once leaves no gap in the activity.
    /// `words` tells a duck that has a threshold about its source.
    void settle_due(Frame now, FunctionRef<Activity(const ActivityDuck&)> words);
    void describe(Frame now);

    void apply(const SetValue& set, KeepAlive& keep, Frame now);
    void apply(const SetParent& set, KeepAlive& keep, Frame now);
    void apply(const SetSends& set, KeepAlive& keep, Frame now);
    void apply(const SetEffects& set, KeepAlive& keep, Frame now);
    void apply(const SetEffectValue& set, KeepAlive& keep, Frame now);
    void apply(const SetDucks& set, KeepAlive& keep, Frame now);
    void apply(const Announce& announce, KeepAlive& keep, Frame now);
    void cut_tails(BusId root, Frames fade, Frame now);

    /// A voice on `bus` begins or ceases to sound.
    void count_voice(BusId bus, bool sounding, Frame now);

    /// The same for one that only sends to it, and so sets off no duck.
    void count_send(BusId bus, bool sounding, Frame now);
    /// A voice on `bus` has begun a new piece.
    void voice_changed(BusId bus, Frame now) {
        if (!ducked_by_words_.empty()) review_words(bus, now);
    }

    /// Whether any bus has ever been given a pitch.
    [[nodiscard]] bool any_pitch() const { return any_pitch_; }
    /// Whether the pitch that the bus and its parents give a voice is moving.
    bool watch_pitch(BusId bus, SpanEnd& span_end) { return any_pitch_ && watch_pitch_chain(bus, span_end); }
    /// That pitch, up to the end found by the last watch_pitch().
    [[nodiscard]] double pitch_at(BusId bus, Frame frame) const { return any_pitch_ ? chain_pitch(bus, frame) : 1; }

private:
    struct Bus {
        BusControls controls;
        std::int32_t voices = 0;
        std::int32_t voices_within = 0;  ///< Its children's too.
        KeepAlive send_keys;
        Frame active_since = 0;
        Frame last_voice = -kNever;
        Frame announced = -kNever;  ///< The latest start that has been foretold, its children's too.
        bool changed = true;
    };

    void review_words(BusId source, Frame now);
    void add_within(BusId bus, std::int32_t voices, Frame now);
    [[nodiscard]] Frames fade_for(BusId bus) const { return routing_.reached(bus) ? timing_.reroute : 0; }
    bool watch_pitch_chain(BusId bus, SpanEnd& span_end);
    [[nodiscard]] double chain_pitch(BusId bus, Frame frame) const;

    const MoveTimes& timing_;
    Tile* tile_ = nullptr;
    std::vector<Bus> buses_;
    std::vector<BusId> changed_;
    std::vector<BusId> ducked_;           ///< The buses that duck by activity.
    std::vector<BusId> ducked_by_words_;  ///< Those of them that have a threshold.
    Routing routing_;
    ChangeQueue changes_;
    bool activity_changed_ = false;
    bool any_pitch_ = false;
};

}  // namespace mixdown::mixer
