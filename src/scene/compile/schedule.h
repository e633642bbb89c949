// A scene's actions in order of time, with their repeats left rolled up.
#pragma once

#include <optional>
#include <queue>
#include <span>
#include <tuple>
#include <vector>

#include "mixer/commands.h"
#include "scene/time/event_timing.h"

namespace mixdown::scene {

/// The order of things on one frame. ControlCompiler events come last, since a live mixer has taken the rest by then.
enum class Phase : std::uint8_t { set_up, event, announcement, live };

class Schedule {
public:
    struct Step {
        mixer::Action action;
        std::uint32_t tag = 0;
        std::uint32_t repeat = kOnce;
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
    /// Sorts the slots, and moves the set-up to the first frame if that lies before 0.
    void finish();

    [[nodiscard]] const std::vector<Slot>& slots() const { return slots_; }
    [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
    Step& step(const Slot& slot) { return steps_[slot.step]; }
    [[nodiscard]] const Step& step(const Slot& slot) const { return steps_[slot.step]; }
    [[nodiscard]] const Repeat* repeat(const Step& step) const {
        return step.repeat == kOnce ? nullptr : &repeats_[step.repeat];
    }
    [[nodiscard]] std::int64_t times(const Step& step) const {
        return step.repeat == kOnce ? 1 : repeats_[step.repeat].count;
    }

    /// The slots whose action is `wanted`.
    [[nodiscard]] std::vector<Slot> select(FunctionRef<bool(const mixer::Action&)> wanted) const;

private:
    static constexpr std::uint32_t kOnce = ~std::uint32_t{0};

    std::vector<Step> steps_;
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
