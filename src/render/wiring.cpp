#include "render/wiring.h"

#include "mixer/planner.h"

namespace mixdown::render {

using mixer::BusId;
using mixer::kMaster;

Wiring::Wiring(const scene::Score& score) : score_(score), nodes_(score.setup.buses) {
    nodes_[kMaster].stateful = score.mastering.limiter.has_value();
    score.for_each_action([&](const mixer::Action& action, std::int64_t /*times*/) {
        if (const auto* start = std::get_if<mixer::Start>(&action)) {
            plays_on_master_ = plays_on_master_ || start->bus == kMaster;
        } else if (const auto* set = std::get_if<mixer::SetValue>(&action)) {
            const bool filter = set->control == mixer::Control::lowpass || set->control == mixer::Control::highpass;
            if (filter) nodes_[set->target.index].stateful = true;
        } else if (const auto* effects = std::get_if<mixer::SetEffects>(&action)) {
            if (!effects->list->empty()) nodes_[effects->bus].stateful = true;
        } else if (const auto* ducks = std::get_if<mixer::SetDucks>(&action)) {
            for (const mixer::DuckSettings& duck : *ducks->list) {
                if (std::holds_alternative<dsp::LevelDuckSettings>(duck.mode)) nodes_[duck.by].stateful = true;
            }
        } else if (const auto* parent = std::get_if<mixer::SetParent>(&action)) {
            nodes_[parent->parent].feeders.push_back(parent->bus);
            if (parent->parent == kMaster) nodes_[parent->bus].moved_to_master = true;
        } else if (const auto* sends = std::get_if<mixer::SetSends>(&action)) {
            for (const mixer::Send& send : *sends->sends) nodes_[send.to].feeders.push_back(sends->bus);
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
