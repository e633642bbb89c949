#include "scene/control/live_routing.h"

#include <algorithm>

namespace mixdown::scene {

LiveRouting::LiveRouting(const ScoreData& data) : names_(data.names), present_(data.names.buses.size()) {
    BusGraph future = present_;
    const std::vector<Schedule::Slot> slots = data.schedule.select(&mixer::Connections::are_in);
    for (ScheduleCursor walk(data.schedule, slots); walk.next_frame() != kNever;) {
        const Schedule::Slot slot = walk.next().slot;
        const std::optional<mixer::Connections> change = mixer::Connections::of(data.schedule.step(slot).action);
        // A repeat that changes nothing is left out, or a small scene could fill the memory.
        if (change && (future.apply(*change) || data.schedule.times(slot) == 1)) {
            pending_.emplace_hint(pending_.end(), slot.frame, *change);
        }
    }
}

std::string LiveRouting::first_cycle(Frame from) const {
    BusGraph graph = present_;
    std::vector<mixer::BusId> changed;
    for (auto change = pending_.begin(); change != pending_.end();) {
        const Frame frame = change->first;
        for (changed.clear(); change != pending_.end() && change->first == frame; ++change) {
            if (graph.apply(change->second) && frame >= from) changed.push_back(change->second.bus);
        }
        for (const mixer::BusId bus : changed) {
            if (std::string cycle = graph.cycle_through(bus, names_); !cycle.empty()) return cycle;
        }
    }
    return "";
}

std::string LiveRouting::add(std::span<const mixer::Action> actions, Frame due, Frame now) {
    if (std::none_of(actions.begin(), actions.end(), mixer::Connections::are_in)) return "";
    for (; !pending_.empty() && pending_.begin()->first <= now; pending_.erase(pending_.begin())) {
        present_.apply(pending_.begin()->second);
    }
    std::vector<Pending::iterator> added;
    for (const mixer::Action& action : actions) {
        if (const std::optional<mixer::Connections> change = mixer::Connections::of(action))
            added.push_back(pending_.emplace(due, *change));
    }
    std::string cycle = first_cycle(due);
    if (!cycle.empty()) {
        for (const auto& change : added) pending_.erase(change);
    }
    return cycle;
}

}  // namespace mixdown::scene
