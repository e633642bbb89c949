// Which bus feeds which, so that cycles are found before the mixer meets them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/time/names.h"

namespace mixdown::scene {

/// What an action does to the paths between buses.
struct Reroute {
    /// Nothing for an action that leaves them alone.
    static std::optional<Reroute> of(const mixer::Action& action);
    static bool is_in(const mixer::Action& action);

    mixer::BusId bus = 0;
    Key field = Key::parent;           ///< Or sends, or duck.
    std::vector<mixer::BusId> others;  ///< The parent, where the sends go, or whose levels duck the bus.
};

class BusGraph {
public:
    explicit BusGraph(std::size_t buses) : links_(buses) {}

    /// Whether anything changed.
    bool apply(const Reroute& change);
    /// Parents must be free of cycles.
    [[nodiscard]] bool lies_within(mixer::BusId bus, mixer::BusId ancestor) const;
    /// A cycle through `bus`, as "a -> b -> a"; empty if there is none.
    [[nodiscard]] std::string cycle_through(mixer::BusId bus, const Names& names) const;

private:
    struct Links {
        std::vector<mixer::BusId> parent{mixer::kMaster};
        std::vector<mixer::BusId> sends;
        std::vector<mixer::BusId> ducked_by;
        std::vector<mixer::BusId> ducks;
    };

    std::vector<Links> links_;
};

}  // namespace mixdown::scene
