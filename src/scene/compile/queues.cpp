// A discrete-event simulation. A cue whose times need another's waits until that one has had its turn.
#include "scene/compile/queues.h"

#include <fmt/format.h>

#include <map>
#include <queue>

#include "base/limits.h"
#include "base/text.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

struct DueTurn {
    Frame at = 0;
    std::size_t cue = 0;
    std::int64_t repeat = 0;

    auto operator<=>(const DueTurn&) const = default;
};

struct CueQueue {
    Frames gap = 0;
    Frames borrow = 0;
    Frames max_delay = 0;

    std::priority_queue<DueTurn, std::vector<DueTurn>, std::greater<>> due;
    std::optional<DueTurn> next;  ///< It goes before those that are due.
    Frame free_from = -kNever;
    Frame reached = -kNever;  ///< The `at` of the last cue that has had its turn.
    std::size_t unknown = 0;  ///< Cues whose `at` is waiting for another cue.
    bool stalled = false;     ///< The length of `next` is.
    const QueuedCue* endless = nullptr;

    [[nodiscard]] bool can_go() const { return !stalled && (next || !due.empty()); }
    /// A queue that knows all its times goes first, since nothing can change its order.
    [[nodiscard]] auto priority() const { return std::pair(unknown > 0, next ? next->at : due.top().at); }
};

std::string cue_name(const Context& context, Node event) {
    const EventHead head(event, context.sounds);
    return in_quotes((head.id ? head.id : head.verb).text());
}

class QueueScheduler {
public:
    QueueScheduler(const Context& context, EventReader& reader)
        : context_(context), reader_(reader), turns_(reader.turns()) {}

    void run(const Document& document) {
        collect(document);
        for (std::uint32_t bus = 0; bus < context_.names.buses.size(); ++bus)
            read_settings(static_cast<mixer::BusId>(bus));
        read_end();
        std::vector<bool> started(context_.names.buses.size());
        for (std::size_t index = 0; index < turns_.cues.size(); ++index) {
            const QueuedCue& cue = turns_.cues[index];
            CueQueue& queue = queues_.at(cue.queue);
            if (has_time(index)) {
                ++queue.unknown;
                read_timing_of(index);
            } else if (!started[cue.queue]) {
                queue.due.push({0, index});
            }
            started[cue.queue] = true;
        }
        while (CueQueue* queue = most_urgent()) take_turn(*queue);
        for (const auto& [awaited, waiting] : waiting_) {
            for (const std::size_t index : waiting) {
                const Node event = turns_.cues[index].event;
                context_.faults.error(event,
                                      fmt::format("a cycle of references: a time of this cue depends on {}, "
                                                  "which the queue on {} cannot place before it; use a marker for both",
                                                  cue_name(context_, awaited->event),
                                                  in_quotes(context_.names.buses.name(awaited->queue))));
            }
        }
        turns_.settled = true;
    }

private:
    struct CueState {
        std::optional<std::size_t> follower;  ///< The queue's next cue in the file, if that has no `at`.
        std::optional<EventTiming> timing;
    };

    [[nodiscard]] bool has_time(std::size_t index) const {
        return static_cast<bool>(turns_.cues[index].event.find(Key::at));
    }

    void collect(const Document& document) {
        std::map<mixer::BusId, std::size_t> last;
        for (std::uint32_t tag = 0; document.has_key(Key::queue) && tag < document.event_count(); ++tag) {
            const Node event = document.event(tag);
            const EventHead head(event, context_.sounds);
            if (head.kind == 0 || head.live || event.find(Key::align)) continue;
            const std::optional<mixer::BusId> queue =
                context_.names.bus_facts[bus_of_start(context_.names, event, head)].queue;
            if (!queue) continue;
            if (last.contains(*queue) && !event.find(Key::at)) states_[last[*queue]].follower = states_.size();
            last[*queue] = states_.size();
            turns_.cues.push_back({event, tag, *queue});
            states_.emplace_back();
        }
    }

    void read_settings(mixer::BusId bus) {
        const Entry entry{context_.names.buses[bus].find(Key::queue), event_form().find(Key::queue, use::kAny),
                          &context_.faults};
        if (!entry || (entry.node.is(Kind::boolean) && entry.flag() == false)) return;
        const mixer::BusId outermost = context_.names.bus_facts[bus].queue.value_or(bus);
        if (outermost != bus) {
            entry.refuse("this bus takes turns already, in the queue on " +
                         in_quotes(context_.names.buses.name(outermost)));
            return;
        }
        const bool has_keys = entry.node.is(Kind::object);
        if (!has_keys && !entry.node.is(Kind::boolean))
            entry.mismatch(R"(true, false or {"gap": ..., "borrow": ..., "max_delay": ...})");
        const Object written(entry.part(has_keys ? entry.node : Node()), "a queue");
        CueQueue& queue = queues_[bus];
        queue.gap = read_frames(context_, written[Key::gap]).value_or(0);
        queue.borrow = read_frames(context_, written[Key::borrow]).value_or(context_.clock.rate.hz);
        queue.max_delay = read_frames(context_, written[Key::max_delay]).value_or(context_.clock.rate.hz);
        if (std::exchange(turns_.awaited, nullptr) != nullptr)
            entry.refuse("a queue's own times cannot depend on a queued cue");
    }

    /// No cue borrows past the scene's end, unless that depends on the cues.
    void read_end() {
        const NamedPlace& end = context_.names.scene_end;
        const Diagnostics::Trial muted(context_.faults);
        const std::optional<Frames> frames =
            end.anchor.state == Anchor::State::known
                ? end.anchor.frames.nearest()
                : read_frames(context_, {end.node, scene_form().find(Key::duration, use::kAny), &context_.faults});
        if (std::exchange(turns_.awaited, nullptr) == nullptr) end_ = frames.value_or(kNever);
    }

    /// When the next cue that is due wants to start, which is before its `at` if it has a `sync`.
    Frame next_start(const CueQueue& queue) {
        if (queue.due.empty()) return kNever;
        const Frame at = queue.due.top().at;
        const QueuedCue& cue = turns_.cues[queue.due.top().cue];
        if (!reader_.syncs(cue.event)) return at;
        const Frames lead = reader_.extent_of(cue.event, cue.tag, {at}).lead;
        return std::exchange(turns_.awaited, nullptr) == nullptr ? at - lead : at;
    }

    /// True, with the cue put aside, if its last reading needed one that is yet to be placed.
    bool has_to_wait(std::size_t index) {
        if (turns_.awaited == nullptr) return false;
        waiting_[std::exchange(turns_.awaited, nullptr)].push_back(index);
        return true;
    }

    void read_timing_of(std::size_t index) {
        QueuedCue& cue = turns_.cues[index];
        const EventTiming timing = reader_.written_timing(cue.event);
        if (has_to_wait(index)) return;
        states_[index].timing = timing;
        cue.due = timing.first.nearest();
        if (cue.due < queues_.at(cue.queue).reached)
            context_.faults.error(
                cue.event,
                R"(a cycle of references: this cue's "at" depends on a cue that comes after it in the queue; use a marker for both)");
        --queues_.at(cue.queue).unknown;
        queues_.at(cue.queue).due.push({cue.due, index});
    }

    CueQueue* most_urgent() {
        CueQueue* best = nullptr;
        for (auto& [bus, queue] : queues_) {
            if (queue.can_go() && (best == nullptr || queue.priority() < best->priority())) best = &queue;
        }
        return best;
    }

    void take_turn(CueQueue& queue) {
        if (!queue.next) {
            queue.next = queue.due.top();
            queue.due.pop();
        }
        const DueTurn due = *queue.next;
        QueuedCue& cue = turns_.cues[due.cue];
        CueState& state = states_[due.cue];
        const bool timed = has_time(due.cue);
        if (!state.timing) {
            EventTiming timing = reader_.written_timing(cue.event);
            queue.stalled = has_to_wait(due.cue);
            if (queue.stalled) return;
            timing.first = due.at;
            state.timing = timing;
        }
        const EventTiming& timing = *state.timing;
        std::optional<DueTurn> again;
        if (due.repeat + 1 < timing.count)
            again = {(timing.first + timing.every * (due.repeat + 1)).nearest(), due.cue, due.repeat + 1};

        Anchor::State end = Anchor::State::no_voices;
        if (timing.count > 0) {
            const Frame next_at = std::min(again ? again->at : kNever, next_start(queue));
            const auto [turn, length] =
                measure(cue, {due.at, 0, queue.borrow, std::min(next_at - queue.gap, end_)}, queue.free_from, timed);
            queue.stalled = has_to_wait(due.cue);
            if (queue.stalled) return;
            check_turn(queue, cue, turn, timed);
            cue.turns.push_back(turn);
            if (timed) queue.reached = due.at;
            queue.free_from = std::min(turn.frames.end + queue.gap, kNever / 2);
            end = length;
            if (end > Anchor::State::faulty) queue.endless = &cue;
        }
        queue.next.reset();
        if (again) return queue.due.push(*again);
        cue.end = end;
        if (state.follower) queue.next = {std::max<Frame>(queue.free_from, 0), *state.follower};
        wake_those_awaiting(cue);
    }

    std::pair<Turn, Anchor::State> measure(const QueuedCue& cue, Leeway leeway, Frame free_from, bool timed) {
        // What plays before a `sync` depends on the tempo, and so on how late the cue is.
        const Frames lead = reader_.syncs(cue.event) ? reader_.extent_of(cue.event, cue.tag, leeway).lead : 0;
        if (!timed) leeway.at += lead;
        leeway.held = std::max<Frames>(free_from - (leeway.at - lead), 0);
        const EventReader::Extent extent = reader_.extent_of(cue.event, cue.tag, leeway);
        const Frame start = std::max(leeway.at + leeway.held - extent.lead, free_from);
        return {{{start, start + extent.length.frames.nearest()}, leeway, extent.compiled}, extent.length.state};
    }

    void check_turn(CueQueue& queue, const QueuedCue& cue, const Turn& turn, bool timed) {
        const SampleRate rate = context_.clock.rate;
        if (++count_ > limits::kEvents || turn.frames.begin > limits::kSeconds * rate.hz) {
            context_.faults.error(
                cue.event,
                count_ > limits::kEvents
                    ? too_many_events()
                    : fmt::format("this cue's turn lies beyond {} hours, which is the limit", limits::kSeconds / 3600));
            context_.faults.throw_if_failed();
        }
        if (const QueuedCue* endless = std::exchange(queue.endless, nullptr))
            context_.faults.error(
                endless->event,
                R"(this cue's length is not known beforehand, so the next in its queue cannot have its turn; give it a "for")");
        if (!timed || turn.leeway.held <= queue.max_delay) return;
        context_.faults.miss(
            cue.event,
            fmt::format(
                R"({} is held back by {:.3f} s, to {:.3f} s, and the queue's "max_delay" is {:g} s: shorten what comes before it)",
                cue_name(context_, cue.event), rate.seconds(turn.leeway.held).value,
                rate.seconds(turn.frames.begin).value, rate.seconds(queue.max_delay).value));
    }

    void wake_those_awaiting(const QueuedCue& cue) {
        const auto waiting = waiting_.extract(&cue);
        if (!waiting) return;
        for (const std::size_t index : waiting.mapped()) {
            if (has_time(index) && !states_[index].timing) {
                read_timing_of(index);
            } else {
                queues_.at(turns_.cues[index].queue).stalled = false;
            }
        }
    }

    const Context& context_;
    EventReader& reader_;
    Turns& turns_;
    std::vector<CueState> states_;
    std::map<mixer::BusId, CueQueue> queues_;
    std::map<const QueuedCue*, std::vector<std::size_t>> waiting_;
    std::int64_t count_ = 0;
    Frame end_ = kNever;
};

}  // namespace

void settle_queues(const Context& context, const Document& document, EventReader& reader) {
    QueueScheduler(context, reader).run(document);
}

}  // namespace mixdown::scene
