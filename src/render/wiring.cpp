#include "render/wiring.h"

#include "mixer/connections.h"
#include "mixer/planner.h"

namespace mixdown::render {

using mixer::BusId;
using mixer::kMaster;

Wiring::Wiring(const scene::Score& score) : score_(score), nodes_(score.setup.buses) {
    nodes_[kMaster].stateful = score.mastering.limiter.has_value();
    score.for_each_action([&](const mixer::Action& action, std::int64_t /*times*/) {
        if (const auto* start = std::get_if<mixer::Start>(&action)) {
            plays_on_master_ = plays_on_master_ || start->bus == kMaster;
            for (const mixer::Send& send : start->patch->sends) {
                plays_on_master_ = plays_on_master_ || send.to == kMaster;
                nodes_[send.to].feeders.insert(start->bus);
            }
            return;
        }
        if (const std::optional<BusId> bus = mixer::gives_state_to(action)) nodes_[*bus].stateful = true;
        const std::optional<mixer::Connections> change = mixer::Connections::of(action);
        if (!change) return;
        for (const BusId other : change->others) {
            if (change->listens()) {
                nodes_[other].stateful = true;
            } else {
                nodes_[other].feeders.insert(change->bus);
            }
            if (change->kind == mixer::Connections::Kind::parent && other == kMaster)
                nodes_[change->bus].moved_to_master = true;
        }
    });
}

std::vector<bool> Wiring::remembered() const {
    std::vector<bool> remembered(nodes_.size(), nodes_[kMaster].stateful);
    std::vector<BusId> pending;
    for (std::size_t bus = 0; bus < nodes_.size(); ++bus) {
        if (nodes_[bus].stateful) pending.push_back(static_cast<BusId>(bus));
    }
    while (!pending.empty()) {
        const BusId bus = pending.back();
        pending.pop_back();
        if (remembered[bus]) continue;
        remembered[bus] = true;
        pending.insert(pending.end(), nodes_[bus].feeders.begin(), nodes_[bus].feeders.end());
    }
    return remembered;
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
