// The routing of a Score that is playing, with the changes that are still to come.
#pragma once

#include <map>

#include "scene/compile/bus_graph.h"
#include "scene/score/score_data.h"

namespace mixdown::scene {

class LiveRouting {
public:
    explicit LiveRouting(const ScoreData& data);

    /// Takes on those of `actions` that reroute, due at `due`; or none of them if that would make a cycle, then or
    /// later. Returns that cycle, or else an empty string.
    std::string add(std::span<const mixer::Action> actions, Frame due, Frame now);

private:
    /// On one frame, in the order of their arrival.
    using Pending = std::multimap<Frame, mixer::Connections>;

    [[nodiscard]] std::string first_cycle(Frame from) const;

    const Names& names_;
    BusGraph present_;
    Pending pending_;
};

}  // namespace mixdown::scene
