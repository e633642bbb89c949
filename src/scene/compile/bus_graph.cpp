#include "scene/compile/bus_graph.h"

#include <algorithm>

namespace mixdown::scene {

bool Reroute::is_in(const mixer::Action& action) {
    return std::holds_alternative<mixer::SetParent>(action) || std::holds_alternative<mixer::SetSends>(action) ||
           std::holds_alternative<mixer::SetDucks>(action);
}

std::optional<Reroute> Reroute::of(const mixer::Action& action) {
    if (const auto* set = std::get_if<mixer::SetParent>(&action)) return Reroute{set->bus, Key::parent, {set->parent}};
    if (const auto* set = std::get_if<mixer::SetSends>(&action)) {
        Reroute change{set->bus, Key::sends};
        for (const mixer::Send& send : *set->sends) change.others.push_back(send.to);
        return change;
    }
    const auto* set = std::get_if<mixer::SetDucks>(&action);
    if (set == nullptr) return std::nullopt;
    Reroute change{set->bus, Key::duck};
    for (const mixer::DuckSettings& duck : *set->list) {
        if (std::holds_alternative<dsp::LevelDuckSettings>(duck.mode)) change.others.push_back(duck.by);
    }
    return change;
}

bool BusGraph::apply(const Reroute& change) {
    Links& links = links_[change.bus];
    std::vector<mixer::BusId>& list = change.field == Key::parent  ? links.parent
                                      : change.field == Key::sends ? links.sends
                                                                   : links.ducked_by;
    if (list == change.others) return false;
    if (change.field == Key::duck) {
        for (const mixer::BusId source : list) std::erase(links_[source].ducks, change.bus);
        for (const mixer::BusId source : change.others) links_[source].ducks.push_back(change.bus);
    }
    list = change.others;
    return true;
}

bool BusGraph::lies_within(mixer::BusId bus, mixer::BusId ancestor) const {
    while (bus != ancestor && bus != mixer::kMaster) bus = links_[bus].parent.front();
    return bus == ancestor;
}

std::string BusGraph::cycle_through(mixer::BusId bus, const Names& names) const {
    // Breadth first, for the shortest one.
    std::vector<std::optional<mixer::BusId>> reached_from(links_.size());
    std::vector<mixer::BusId> queue{bus};
    for (std::size_t next = 0; next < queue.size() && !reached_from[bus]; ++next) {
        const mixer::BusId from = queue[next];
        const auto follow = [&](const std::vector<mixer::BusId>& list) {
            for (const mixer::BusId to : list) {
                if (reached_from[to]) continue;
                reached_from[to] = from;
                queue.push_back(to);
            }
        };
        if (from != mixer::kMaster) follow(links_[from].parent);
        follow(links_[from].sends);
        follow(links_[from].ducks);
    }
    if (!reached_from[bus]) return "";
    std::string path(names.buses.name(bus));
    mixer::BusId at = bus;
    do {
        at = reached_from[at].value_or(bus);
        path.insert(0, std::string(names.buses.name(at)) + " -> ");
    } while (at != bus);
    return path;
}

}  // namespace mixdown::scene
