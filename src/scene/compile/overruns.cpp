#include "scene/compile/overruns.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace mixdown::scene {

void report_overruns(const ScoreData& data, const std::vector<Overrun>& overruns, Diagnostics& faults) {
    if (overruns.empty()) return;
    const Schedule& schedule = data.schedule;
    const std::vector<Schedule::Slot> lines = schedule.select([&](const mixer::Action& action) {
        const auto* start = std::get_if<mixer::Start>(&action);
        return start != nullptr && start->length > 0 && data.names.bus_facts[start->bus].speech;
    });
    const auto name_of = [&](std::uint32_t tag) {
        const VoiceLabel label = label_of(data.node_of(tag), data.names.sounds);
        return in_quotes(label.id.empty() ? label.source : label.id);
    };
    std::vector<std::pair<std::uint32_t, FrameRange>> running;  // With the frames of their excess.
    for (ScheduleCursor walk(schedule, lines); walk.next_frame() != kNever;) {
        const Schedule::Slot slot = walk.next().slot;
        const Schedule::Step step = schedule.step(slot);
        const auto& start = std::get<mixer::Start>(step.action);
        if (slot.phase == Phase::live || data.node_of(step.tag).find(Key::align)) continue;
        const Frames length =
            std::min(start.length, start.clips != nullptr ? start.clips->views.front().part_frames() : kNever);
        std::erase_if(running, [&](const auto& line) {
            const auto& [tag, excess] = line;
            const FrameRange shared = excess.within({slot.frame, slot.frame + length});
            if (shared.empty()) return excess.end <= slot.frame;
            faults.miss(
                data.node_of(tag),
                fmt::format(
                    R"({} is too long for its "fit", and talks over {} for {:.3f} s: shorten it, or give the bus a "queue")",
                    name_of(tag), name_of(step.tag), data.clock.rate.seconds(shared.size()).value));
            return true;
        });
        const auto own = std::ranges::lower_bound(overruns, step.tag, {}, &Overrun::tag);
        if (own == overruns.end() || own->tag != step.tag) continue;
        running.emplace_back(step.tag, FrameRange{slot.frame + own->length - own->excess,
                                                  slot.frame + std::min(own->length, start.length)});
    }
}

}  // namespace mixdown::scene
