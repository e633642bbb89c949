// A scene's actions in order of time, with their repeats left rolled up.
#pragma once

#include <deque>
#include <queue>
#include <span>
#include <tuple>
#include <vector>

#include "mixer/commands.h"
#include "scene/score/packed_starts.h"
#include "scene/time/event_timing.h"

namespace mixdown::scene {

/// The order of things on one frame. Control events come last, since a live mixer has taken the rest by then.
enum class Phase : std::uint8_t { set_up, event, announcement, live };

class Schedule {
public:
    struct Step {
        mixer::Action action;
        std::uint32_t tag = 0;
    };

    /// A step's first occurrence, or a later one. They sort in the order in which they happen.
    struct Slot {
        Frame frame = 0;
        Phase phase = Phase::event;
        std::uint32_t step = 0;
        bool operator<(const Slot& other) const {
            return std::tie(frame, phase, step) < std::tie(other.frame, other.phase, other.step);
        }
    };

    struct Repeat {
        Progression frames;
        std::int64_t count = 0;
        std::uint64_t seed = 0;  ///< Of a pinned start.
    };

    void reserve(std::size_t steps);
    void add(std::span<const mixer::Action> actions, std::uint32_t tag, Phase phase, const EventTiming& timing = {},
             std::uint64_t seed = 0);
    /// Adds an announcement `lead` frames before each occurrence of the start in `slot`.
    void announce(Slot slot, Frames lead);
    void replace(const Slot& slot, const mixer::Start& start) { steps_[slot.step].start = starts_.add(start); }
    /// Sorts the slots, and moves the set-up to the first frame if that lies before 0.
    void finish();

    [[nodiscard]] const std::vector<Slot>& slots() const { return slots_; }
    [[nodiscard]] Step step(const Slot& slot) const {
        const PackedStep& packed = steps_[slot.step];
        if (packed.other == kStart) return {starts_[packed.start], packed.tag};
        return {others_[packed.other], packed.tag};
    }
    /// The slot's action, to be changed; null unless it is an `Other`, which is no Start.
    template <typename Other>
    Other* find(const Slot& slot) {
        const std::uint32_t other = steps_[slot.step].other;
        return other == kStart ? nullptr : std::get_if<Other>(&others_[other]);
    }
    [[nodiscard]] bool is_start(const Slot& slot) const { return steps_[slot.step].other == kStart; }
    [[nodiscard]] std::int64_t times(const Slot& slot) const {
        return repeat(slot) == nullptr ? 1 : repeat(slot)->count;
    }
    [[nodiscard]] const Repeat* repeat(const Slot& slot) const {
        const std::uint32_t repeat = steps_[slot.step].repeat;
        return repeat == kOnce ? nullptr : &repeats_[repeat];
    }

    /// The slots whose action is `wanted`.
    [[nodiscard]] std::vector<Slot> select(FunctionRef<bool(const mixer::Action&)> wanted) const;

private:
    static constexpr std::uint32_t kOnce = ~std::uint32_t{0};

    static constexpr std::uint32_t kStart = ~std::uint32_t{0};

    struct PackedStep {
        std::uint32_t tag = 0;
        std::uint32_t repeat = kOnce;
        std::uint32_t other = kStart;  ///< Its place in others_.
        PackedStarts::Handle start;
    };

    void add_step(const Step& step, std::uint32_t repeat, Frame frame, Phase phase);

    std::vector<PackedStep> steps_;
    PackedStarts starts_;
    std::deque<mixer::Action> others_;
    std::vector<Slot> slots_;
    std::vector<Repeat> repeats_;
};

/// Goes through some of a finished schedule's slots, and unrolls their repeats as they fall due.
class ScheduleCursor {
public:
    struct Occurrence {
        Schedule::Slot slot;
        std::int64_t number = 0;  ///< Among the step's.
    };

    ScheduleCursor(const Schedule& schedule, std::span<const Schedule::Slot> slots)
        : schedule_(schedule), slots_(slots) {}

    /// kNever at the end.
    [[nodiscard]] Frame next_frame() const {
        return std::min(slots_.empty() ? kNever : slots_.front().frame,
                        running_.empty() ? kNever : running_.top().next.slot.frame);
    }
    Occurrence next();

private:
    struct Running {
        Occurrence next;
        Progression frames;
        bool operator<(const Running& other) const { return other.next.slot < next.slot; }  // The earliest on top.
    };

    void carry_on(Running running);

    const Schedule& schedule_;
    std::span<const Schedule::Slot> slots_;
    std::priority_queue<Running> running_;
};

}  // namespace mixdown::scene
