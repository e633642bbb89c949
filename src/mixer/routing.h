// Which bus feeds which, compiled to a flat plan.
#pragma once

#include <optional>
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
    [[nodiscard]] bool lies_within(BusId bus, BusId root) const {
        return mixer::lies_within(bus, root, [&](BusId child) { return parent(child); });
    }
    /// Whether any voice has had a way to the bus. Until then it is silent, so changes to it need no fade.
    [[nodiscard]] bool reached(BusId bus) const { return nodes_[bus].reached; }
    [[nodiscard]] bool receives_sends(BusId bus) const;

    void reach(BusId bus) {
        if (!reached(bus)) spread_from(bus);
    }
    /// False, with nothing changed, if that would close a cycle of parents.
    bool set_parent(BusId bus, BusId parent, Frame now);
    /// Their keys must stay alive until the next call for the bus.
    void set_sends(BusId bus, std::span<const Send> sends, std::optional<Frames> over, Frame now);
    void set_key_inputs(BusId bus, std::span<const BusId> sources, Frame now);
    void set_ducking(BusId bus, const Ducking* ducking, Frame now);

    /// When the plan next needs settle(), or kNever.
    [[nodiscard]] Frame next_change() const { return change_; }
    void settle(Frame now);
    [[nodiscard]] const BusPlan& plan() const { return plan_; }

private:
    struct Link : Route {
        const dsp::Keyframes* keys = nullptr;  ///< If its gain follows any.
        Frame keys_start = 0;

        /// Whether it has been turned off, though it may still be fading.
        [[nodiscard]] bool leaving() const { return keys == nullptr && gain.to == 0; }
    };

    /// A bus that follows another's output, and so has to come after it.
    struct Follower {
        BusId bus = 0;
        bool keyed = false;  ///< By an effect's key input; otherwise by a duck.
    };

    struct Node {
        BusId parent = kMaster;
        bool reached = false;
        std::vector<Link> routes;
        std::vector<Follower> followers;
        std::size_t waiting = 0;  ///< For sort(): how many of its inputs are not yet in the order.
        std::size_t rank = 0;     ///< Its place in the order.
    };

    void spread_from(BusId bus);
    Link& link(BusId from, BusId to, bool to_parent);
    void retarget(Link& route, double gain, Glide glide, Frame now);
    /// True if there were any.
    bool drop_follower(Follower follower);
    void add_follower(BusId source, Follower follower);
    /// Returns when one of them next changes.
    Frame follow_keys(Frame now);
    /// False if there is a cycle. The order then holds every bus all the same.
    bool sort(Frame now);
    void list_routes(Frame now);

    std::vector<Node> nodes_;

    std::vector<BusId> pending_;
    Frames fade_;
    Frame change_ = -kNever;
    BusPlan plan_;
};

}  // namespace mixdown::mixer
