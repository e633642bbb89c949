// What a score's commands ever do to its buses, whenever they do it.
#pragma once

#include <set>
#include <vector>

#include "scene/score/score.h"

namespace mixdown::render {

class Wiring {
public:
    explicit Wiring(const scene::Score& score);

    /// By BusId: whether the bus's sound reaches a filter, an effect, a level duck or the limiter, whose state at any
    /// frame depends on all that came before it.
    [[nodiscard]] std::vector<bool> feeds_state() const;

    /// By BusId: `buses`, and all whose sound reaches one of them by parents and sends.
    [[nodiscard]] std::vector<bool> upstream_of(std::vector<bool> buses) const;
    /// The same for those that their sound reaches.
    [[nodiscard]] std::vector<bool> downstream_of(std::vector<bool> buses) const;
    /// Whether there is a duck by level, an automix, or an effect with a key input.
    [[nodiscard]] bool listens_to_buses() const { return listens_to_buses_; }

    /// The buses that the scene makes use of and that are, at some time, direct children of the master.
    [[nodiscard]] std::vector<mixer::BusId> stems() const;
    [[nodiscard]] bool plays_on_master() const { return plays_on_master_; }

private:
    struct Node {
        /// Those that name it as their parent, or that send to it or have voices that do.
        std::set<mixer::BusId> feeders;
        std::set<mixer::BusId> fed;  ///< Those that have it among their feeders.
        bool stateful = false;
        bool moved_to_master = false;
    };

    void connect(mixer::BusId from, mixer::BusId to);
    [[nodiscard]] std::vector<bool> spread(std::vector<bool> buses, std::set<mixer::BusId> Node::*neighbours) const;

    const scene::Score& score_;
    std::vector<Node> nodes_;
    bool plays_on_master_ = false;
    bool listens_to_buses_ = false;
};

}  // namespace mixdown::render
