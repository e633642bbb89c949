#include "scene/compile/bus_graph.h"

#include <algorithm>

namespace mixdown::scene {

Key key_of(mixer::Connections::Kind kind) {
    switch (kind) {
        case mixer::Connections::Kind::sends: return Key::sends;
        case mixer::Connections::Kind::level_ducks: return Key::duck;
        case mixer::Connections::Kind::key_inputs: return Key::effects;
        case mixer::Connections::Kind::parent: break;
    }
    return Key::parent;
}

BusGraph::BusGraph(std::size_t buses) : links_(buses) {
    for (std::size_t bus = 1; bus < buses; ++bus)
        apply({static_cast<mixer::BusId>(bus), mixer::Connections::Kind::parent, {mixer::kMaster}});
}

bool BusGraph::apply(const mixer::Connections& change) {
    std::vector<mixer::BusId>& list = links_[change.bus].own[static_cast<std::size_t>(change.kind)];
    if (list == change.others) return false;
    if (change.listens()) {
        for (const mixer::BusId source : list) {
            std::vector<mixer::BusId>& listeners = links_[source].listeners;
            listeners.erase(std::ranges::find(listeners, change.bus));
        }
        for (const mixer::BusId source : change.others) links_[source].listeners.push_back(change.bus);
    }
    list = change.others;
    return true;
}

bool BusGraph::lies_within(mixer::BusId bus, mixer::BusId ancestor) const {
    return mixer::lies_within(
        bus, ancestor, [&](mixer::BusId child) { return links_[child].of(mixer::Connections::Kind::parent).front(); });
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
        follow(links_[from].of(mixer::Connections::Kind::parent));
        follow(links_[from].of(mixer::Connections::Kind::sends));
        follow(links_[from].listeners);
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
