// Which bus feeds which, compiled to a flat plan.
#pragma once

#include <span>
#include <vector>

#include "mixer/ducking.h"
#include "mixer/tile.h"

namespace mixdown::mixer {

class Routing {
public:
    Routing(std::size_t buses, Frames fade);
    /// Makes room for the densest routing, so that no change allocates.
    void reserve();

    [[nodiscard]] BusId parent(BusId bus) const { return nodes_[bus].parent; }
    /// Whether `bus` is `root` or one of its children, however far down.
    [[nodiscard]] bool lies_within(BusId bus, BusId root) const {
        while (bus != root && bus != kMaster) bus = parent(bus);
        return bus == root;
    }
    /// Whether any voice has had a way to the bus. Until then it is silent, so changes to it need no fade.
    [[nodiscard]] bool reached(BusId bus) const { return nodes_[bus].reached; }
    [[nodiscard]] bool receives_sends(BusId bus) const;

    void reach(BusId bus) {
        if (!reached(bus)) spread_from(bus);
    }
    /// False, with nothing changed, if that would close a cycle of parents.
    bool set_parent(BusId bus, BusId parent, Frame now);
    void set_sends(BusId bus, std::span<const Send> sends, Frame now);
    void set_ducking(BusId bus, const Ducking* ducking, Frame now);

    /// When the plan next needs settle(), or kNever.
    [[nodiscard]] Frame next_change() const { return change_; }
    void settle(Frame now);
    [[nodiscard]] const BusPlan& plan() const { return plan_; }

private:
    struct Node {
        BusId parent = kMaster;
        bool reached = false;
        std::vector<Route> routes;
        const Ducking* ducking = nullptr;
        std::size_t waiting = 0;  ///< For sort(): how many of its inputs are not yet in the order.
        std::size_t rank = 0;     ///< Its place in the order.
    };

    void spread_from(BusId bus);
    void open(BusId from, BusId to, bool to_parent, double gain, Frame now);
    void retarget(Route& route, double gain, Frame now) const;
    /// False if there is a cycle. The order then holds every bus all the same.
    bool sort(Frame now);
    void list_routes(Frame now);

    std::vector<Node> nodes_;
    std::vector<BusId> ducked_;  ///< The buses that duck by level.
    std::vector<BusId> pending_;
    Frames fade_;
    Frame change_ = -kNever;
    BusPlan plan_;
};

}  // namespace mixdown::mixer
