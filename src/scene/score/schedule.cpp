#include "scene/score/schedule.h"
#include "base/limits.h"

#include <algorithm>

namespace mixdown::scene {

void Schedule::reserve(std::size_t steps) {
    steps_.reserve(steps);
    starts_.reserve(steps);
    slots_.reserve(steps);
}

void Schedule::add_step(const Step& step, std::uint32_t repeat, Frame frame, Phase phase) {
    slots_.push_back({frame, phase, static_cast<std::uint32_t>(steps_.size())});
    PackedStep& packed = steps_.emplace_back(PackedStep{step.tag, repeat});
    if (const auto* start = std::get_if<mixer::Start>(&step.action)) {
        packed.start = starts_.add(*start);
    } else {
        packed.other = static_cast<std::uint32_t>(others_.size());
        others_.push_back(step.action);
    }
}

void Schedule::add(std::span<const mixer::Action> actions, std::uint32_t tag, Phase phase, const EventTiming& timing,
                   std::uint64_t seed) {
    if (timing.count == 0) return;
    const std::uint32_t repeat = timing.count > 1 ? static_cast<std::uint32_t>(repeats_.size()) : kOnce;
    if (timing.count > 1) repeats_.push_back({{timing.first, timing.every}, timing.count, seed});
    const Frame frame = timing.first.nearest();
    for (const mixer::Action& action : actions) add_step({action, tag}, repeat, frame, phase);
}

void Schedule::announce(Slot slot, Frames lead) {
    const Step start = step(slot);
    const auto& voice = std::get<mixer::Start>(start.action);
    const double pitch =
        voice.pitch.constant * voice.patch->pitch.constant * (voice.clips != nullptr ? voice.clips->pitch_shift : 1);
    add_step(
        {mixer::Announce{voice.bus, lead, voice.clips, std::clamp(pitch, limits::kLowestPitch, limits::kHighestPitch)},
         start.tag},
        steps_[slot.step].repeat, slot.frame - lead, Phase::announcement);
}

void Schedule::finish() {
    Frame first = 0;
    for (const Slot& slot : slots_) first = std::min(first, slot.frame);
    for (Slot& slot : slots_) {
        if (slot.phase == Phase::set_up) slot.frame = first;
    }
    if (!std::is_sorted(slots_.begin(), slots_.end())) std::stable_sort(slots_.begin(), slots_.end());
}

std::vector<Schedule::Slot> Schedule::select(FunctionRef<bool(const mixer::Action&)> wanted) const {
    std::vector<Slot> chosen;
    std::copy_if(slots_.begin(), slots_.end(), std::back_inserter(chosen),
                 [&](const Slot& slot) { return wanted(step(slot).action); });
    return chosen;
}

void ScheduleCursor::carry_on(Running running) {
    if (++running.next.number == schedule_.times(running.next.slot)) return;
    running.next.slot.frame += running.frames.advance();
    running_.push(running);
}

ScheduleCursor::Occurrence ScheduleCursor::next() {
    if (!running_.empty() && (slots_.empty() || running_.top().next.slot < slots_.front())) {
        const Running running = running_.top();
        running_.pop();
        carry_on(running);
        return running.next;
    }
    const Occurrence first{slots_.front()};
    slots_ = slots_.subspan(1);
    if (const Schedule::Repeat* repeat = schedule_.repeat(first.slot)) carry_on({first, repeat->frames});
    return first;
}

}  // namespace mixdown::scene
