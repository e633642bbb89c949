// What a score's commands ever do to its buses, whenever they do it.
#pragma once

#include <set>
#include <vector>

#include "scene/compile/score.h"

namespace mixdown::render {

class Wiring {
public:
    explicit Wiring(const scene::Score& score);

    /// By BusId: whether the bus's sound reaches a filter, an effect, a level duck or the limiter, whose state at any
    /// frame depends on all that came before it.
    [[nodiscard]] std::vector<bool> remembered() const;

    /// The buses that the scene makes use of and that are, at some time, direct children of the master.
    [[nodiscard]] std::vector<mixer::BusId> stems() const;
    [[nodiscard]] bool plays_on_master() const { return plays_on_master_; }

private:
    struct Node {
        std::set<mixer::BusId>
            feeders;  ///< Those that name it as their parent, or that send to it or have voices that do.
        bool stateful = false;
        bool moved_to_master = false;
    };

    const scene::Score& score_;
    std::vector<Node> nodes_;
    bool plays_on_master_ = false;
};

}  // namespace mixdown::render
