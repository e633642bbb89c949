#include "scene/compile/budgets.h"

#include <fmt/core.h>

#include <deque>
#include <queue>
#include <set>

#include "base/limits.h"
#include "mixer/tile.h"

namespace mixdown::scene {
namespace {

/// Long delay lines are not touched until they are used.
constexpr std::int64_t kMostMakingBytes = 1 << 20;

constexpr Seconds kHeldOfAClip{6};
constexpr Seconds kTailsCountFor{10};

/// The bytes that are held at the present frame, which only moves forward.
class Ledger {
public:
    std::int64_t hold(std::int64_t bytes, FrameRange frames) {
        for (; !due_.empty() && due_.top().first <= frames.begin; due_.pop()) held_ -= due_.top().second;
        if (bytes > 0) due_.emplace(frames.end, bytes);
        return held_ += bytes;
    }

private:
    using Holding = std::pair<Frame, std::int64_t>;
    std::priority_queue<Holding, std::vector<Holding>, std::greater<>> due_;
    std::int64_t held_ = 0;
};

class BudgetCheck {
public:
    BudgetCheck(const ScoreData& data, const mixer::Setup& setup, Diagnostics& faults)
        : data_(data), setup_(setup), faults_(faults), buses_(setup.buses) {}

    void run() {
        const Schedule& schedule = data_.schedule;
        std::vector<Schedule::Slot> slots;
        for (const Schedule::Slot& slot : schedule.slots()) {
            if (slot.frame < setup_.end && costs(schedule, slot)) slots.push_back(slot);
        }
        for (ScheduleCursor walk(schedule, slots); walk.next_frame() < setup_.end;) {
            const Schedule::Slot slot = walk.next().slot;
            const Schedule::Step step = schedule.step(slot);
            if (const auto* set = std::get_if<mixer::SetEffects>(&step.action)) {
                add_effects(*set, slot.frame);
            } else {
                add_clips(step.action, slot.frame);
            }
            if (!passed_.empty()) return faults_.error(data_.node_of(step.tag), passed_);
        }
    }

private:
    struct BusState {
        std::int64_t bytes = 0;
        Frame since = 0;
    };

    [[nodiscard]] bool costs(const Schedule& schedule, const Schedule::Slot& slot) const {
        if (data_.prepared.all().empty() && schedule.is_start(slot)) return false;
        const mixer::Action action = schedule.step(slot).action;
        bool prepared = false;
        for_each_prepared(action, [&](const auto& /*view*/, const auto& /*sound*/) { prepared = true; });
        return prepared || std::holds_alternative<mixer::SetEffects>(action);
    }

    void hold_state(std::int64_t bytes, FrameRange frames) {
        if (on_buses_ + states_.hold(bytes, frames) <= limits::kEffectBytes) return;
        passed_ = fmt::format(
            "the effects and prepared clips that run at {:.3f} s, or have started within a second, need more than {} "
            "MiB, which is the "
            "limit",
            setup_.rate.seconds(frames.begin).value, limits::kEffectBytes >> 20);
    }

    void add_effects(const mixer::SetEffects& set, Frame now) {
        const std::int64_t bytes = effects::state_bytes(set.plan->list, setup_.rate, setup_.layout);
        const BusState former = std::exchange(buses_[set.bus], {bytes, now});
        on_buses_ += bytes - former.bytes;
        // A tile keeps the last few lists that it has replaced. The others cost only the time that it took to make
        // them.
        const Frame until = former.since + setup_.rate.hz;
        const std::int64_t making = until > now ? std::min(former.bytes, kMostMakingBytes) : 0;
        on_buses_ += replaced_.emplace_back(until > now ? former.bytes - making : 0);
        if (replaced_.size() > buses_.size() + mixer::Tile::kSpareEffectLists) {
            on_buses_ -= replaced_.front();
            replaced_.pop_front();
        }
        hold_state(making, {now, until});
    }

    void add_clips(const mixer::Action& action, Frame now) {
        const auto* start = std::get_if<mixer::Start>(&action);
        for_each_prepared(action, [&](const mixer::ClipView& view, const audio::PreparedSound& sound) {
            if (!made_.insert(&sound).second) return;
            const Frames plays = start != nullptr ? std::min(view.frames(), start->length) : view.frames();
            const FrameRange alive{now, now + std::max<Frames>(std::min(plays, sound.frames()), setup_.rate.hz)};
            hold_state(
                sound.state_bytes() + sound.bytes_of(std::min(sound.frames(), sound.rate().frames(kHeldOfAClip))),
                alive);
            const double work = static_cast<double>(sound.bytes_before_playing(view.cut())) * sound.recipe().effort();
            const FrameRange paid{now, std::max(alive.end, now + setup_.rate.frames(kTailsCountFor))};
            if (tails_.hold(math::nearest(work), paid) <= limits::kTailBytes) return;
            passed_ = fmt::format(
                "more than {} MiB of the tails of effects would have to be made at {:.3f} s, to be levelled, reversed "
                "or "
                "looped, which is the limit: shorten the effects, or put them on a bus",
                limits::kTailBytes >> 20, setup_.rate.seconds(now).value);
        });
    }

    const ScoreData& data_;
    const mixer::Setup& setup_;
    Diagnostics& faults_;
    std::vector<BusState> buses_;
    std::deque<std::int64_t> replaced_;
    std::int64_t on_buses_ = 0;
    Ledger states_;
    Ledger tails_;
    std::set<const audio::PreparedSound*> made_;
    std::string passed_;  ///< The message, once a limit has been.
};

}  // namespace

void check_budgets(const ScoreData& data, const mixer::Setup& setup, Diagnostics& faults) {
    BudgetCheck(data, setup, faults).run();
}

}  // namespace mixdown::scene
