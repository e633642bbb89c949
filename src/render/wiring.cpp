#include "render/wiring.h"

#include "mixer/connections.h"
#include "mixer/planner.h"

namespace mixdown::render {

using mixer::BusId;
using mixer::kMaster;

Wiring::Wiring(const scene::Score& score) : score_(score), nodes_(score.setup.buses) {
    nodes_[kMaster].stateful = score.mastering.limiter.has_value();
    for (const BusId bus : score.setup.automixed) nodes_[bus].stateful = listens_to_buses_ = true;
    score.for_each_action([&](const mixer::Action& action, std::int64_t /*times*/) {
        if (const auto* start = std::get_if<mixer::Start>(&action)) {
            plays_on_master_ = plays_on_master_ || start->bus == kMaster;
            for (const mixer::Send& send : start->patch->sends) {
                plays_on_master_ = plays_on_master_ || send.to == kMaster;
                connect(start->bus, send.to);
            }
            return;
        }
        if (const std::optional<BusId> bus = mixer::gives_state_to(action)) nodes_[*bus].stateful = true;
        const std::optional<mixer::Connections> change = mixer::Connections::of(action);
        if (!change) return;
        for (const BusId other : change->others) {
            if (change->listens()) {
                nodes_[other].stateful = listens_to_buses_ = true;
            } else {
                connect(change->bus, other);
            }
            if (change->kind == mixer::Connections::Kind::parent && other == kMaster)
                nodes_[change->bus].moved_to_master = true;
        }
    });
}

void Wiring::connect(BusId from, BusId to) {
    nodes_[to].feeders.insert(from);
    // Voices on the master may send, but what the other buses bring to it goes no further.
    if (from != kMaster) nodes_[from].fed.insert(to);
}

std::vector<bool> Wiring::spread(std::vector<bool> buses, std::set<BusId> Node::*neighbours) const {
    std::vector<BusId> pending;
    for (std::size_t bus = 0; bus < nodes_.size(); ++bus) {
        if (buses[bus]) pending.push_back(static_cast<BusId>(bus));
    }
    while (!pending.empty()) {
        const Node& node = nodes_[pending.back()];
        pending.pop_back();
        for (const BusId next : node.*neighbours) {
            if (!buses[next]) pending.push_back(next);
            buses[next] = true;
        }
    }
    return buses;
}

std::vector<bool> Wiring::upstream_of(std::vector<bool> buses) const {
    return spread(std::move(buses), &Node::feeders);
}

std::vector<bool> Wiring::downstream_of(std::vector<bool> buses) const { return spread(std::move(buses), &Node::fed); }

std::vector<bool> Wiring::feeds_state() const {
    std::vector<bool> stateful(nodes_.size());
    for (std::size_t bus = 0; bus < nodes_.size(); ++bus)
        stateful[bus] = nodes_[bus].stateful || nodes_[kMaster].stateful;
    return upstream_of(std::move(stateful));
}

std::vector<BusId> Wiring::stems() const {
    mixer::Planner planner(score_.setup);
    mixer::Tile tile(score_.setup, 0);
    const auto commands = score_.commands();
    while (planner.now() < 1) planner.skip(tile, 1, *commands);

    std::vector<BusId> stems;
    for (std::size_t index = 1; index < nodes_.size(); ++index) {
        const auto bus = static_cast<BusId>(index);
        const bool child = nodes_[bus].moved_to_master || planner.buses().routing().parent(bus) == kMaster;
        if (child && (score_.buses[bus].in_use || !nodes_[bus].feeders.empty())) stems.push_back(bus);
    }
    return stems;
}

}  // namespace mixdown::render
