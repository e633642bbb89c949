#include "mixer/routing.h"

#include <algorithm>
#include <utility>

namespace mixdown::mixer {
namespace {

bool is_open(const Route& route, Frame now) { return route.gain.origin <= now; }

}  // namespace

Routing::Routing(std::size_t buses, Frames fade) : nodes_(buses), fade_(fade) {
    for (std::size_t bus = 1; bus < buses; ++bus) {
        nodes_[bus].routes.push_back({{static_cast<BusId>(bus), kMaster, true, dsp::Ramp::steady(1)}});
    }

    pending_.reserve(buses);
    plan_.order.reserve(buses);
}

void Routing::reserve() {
    for (Node& node : nodes_) {
        node.routes.reserve(2 * nodes_.size());
        node.followers.reserve(2 * nodes_.size());
    }
    plan_.routes.reserve(2 * nodes_.size() * nodes_.size());
}

bool Routing::receives_sends(BusId bus) const {
    return std::any_of(plan_.routes.begin(), plan_.routes.end(),
                       [&](const Route& route) { return route.to == bus && !route.to_parent; });
}

void Routing::spread_from(BusId bus) {
    nodes_[bus].reached = true;
    for (pending_.assign(1, bus); !pending_.empty();) {
        const Node& node = nodes_[pending_.back()];
        pending_.pop_back();
        for (const Link& route : node.routes) {
            if (route.leaving() || reached(route.to)) continue;
            nodes_[route.to].reached = true;
            pending_.push_back(route.to);
        }
    }
}

void Routing::retarget(Link& route, double gain, Glide glide, Frame now) {
    if (std::exchange(route.keys, nullptr) != nullptr || route.gain.to != gain || glide.over) {
        const Frames length = glide.over.value_or(reached(route.from) ? fade_ : 0);
        route.gain = dsp::Ramp::over({now, now + length}, route.gain.at(now), gain, glide.shape);
    }
}

Routing::Link& Routing::link(BusId from, BusId to, bool to_parent) {
    if (reached(from)) reach(to);
    auto& routes = nodes_[from].routes;
    const auto known = std::ranges::find_if(
        routes, [&](const Route& route) { return route.to == to && route.to_parent == to_parent; });
    return known != routes.end() ? *known : routes.emplace_back(Link{{from, to, to_parent, dsp::Ramp::steady(0)}});
}

bool Routing::set_parent(BusId bus, BusId parent, Frame now) {
    if (lies_within(parent, bus)) return false;
    retarget(link(bus, nodes_[bus].parent, true), 0, {}, now);
    retarget(link(bus, parent, true), 1, {}, now);
    nodes_[bus].parent = parent;
    change_ = now;
    return true;
}

void Routing::set_sends(BusId bus, std::span<const Send> sends, std::optional<Frames> over, Frame now) {
    if (now >= change_) follow_keys(now);
    for (Link& route : nodes_[bus].routes) {
        const bool stays = std::ranges::find(sends, route.to, &Send::to) != sends.end();
        if (!route.to_parent && !stays && !route.leaving()) retarget(route, 0, {over}, now);
    }
    for (const Send& send : sends) {
        Link& route = link(bus, send.to, false);
        retarget(route, send.gain.constant, {over, send.shape}, now);
        route.keys = send.gain.keys;
        route.keys_start = now;
    }
    change_ = now;
}

bool Routing::drop_follower(Follower follower) {
    std::size_t dropped = 0;
    for (Node& node : nodes_) {
        dropped += std::erase_if(
            node.followers, [&](Follower other) { return other.bus == follower.bus && other.keyed == follower.keyed; });
    }
    return dropped > 0;
}

void Routing::add_follower(BusId source, Follower follower) {
    std::vector<Follower>& followers = nodes_[source].followers;
    const bool known =
        !followers.empty() && followers.back().bus == follower.bus && followers.back().keyed == follower.keyed;
    if (!known) followers.push_back(follower);
}

void Routing::set_ducking(BusId bus, const Ducking* ducking, Frame now) {
    drop_follower({bus, false});
    if (ducking != nullptr) {
        for (const Ducking::ByLevel& duck : ducking->by_level) add_follower(duck.by, {bus, false});
    }
    change_ = now;
}

void Routing::set_key_inputs(BusId bus, std::span<const BusId> sources, Frame now) {
    if (drop_follower({bus, true}) || !sources.empty()) change_ = now;
    for (const BusId source : sources) add_follower(source, {bus, true});
}

Frame Routing::follow_keys(Frame now) {
    Frame next = kNever;
    for (Node& node : nodes_) {
        for (Link& route : node.routes) {
            if (route.keys == nullptr) continue;
            dsp::Automation gain({0, route.keys}, route.keys_start);
            gain.advance(now);
            route.gain = gain.ramp();
            next = std::min(next, gain.next_change());
        }
    }
    return next;
}

void Routing::settle(Frame now) {
    if (now < change_) return;
    const auto drop = [&](auto is_over) {
        for (Node& node : nodes_) std::erase_if(node.routes, is_over);
    };
    const Frame next_key = follow_keys(now);
    drop([&](const Link& route) { return route.leaving() && !route.gain.moves_at(now); });
    // Old and new routes fade across each other, unless together they form a cycle: then the new ones wait their turn.
    if (!sort(now)) {
        for (Node& node : nodes_) {
            for (Link& route : node.routes) {
                if (route.keys == nullptr && route.gain.origin == now && route.gain.from == 0)
                    route.gain.origin += fade_;
            }
        }
        if (!sort(now)) {
            drop([](const Link& route) { return route.leaving(); });
            sort(now);
        }
    }
    list_routes(now);
    change_ = std::min(change_, next_key);
    ++plan_.version;
}

/// Kahn's algorithm, from the buses that have no inputs.
bool Routing::sort(Frame now) {
    const auto for_each_edge_from = [&](BusId bus, auto visit) {
        for (const Route& route : nodes_[bus].routes) {
            if (is_open(route, now)) visit(route.to);
        }
        for (const Follower& follower : nodes_[bus].followers) visit(follower.bus);
    };
    const auto buses = static_cast<BusId>(nodes_.size());
    auto& order = plan_.order;
    order.clear();
    for (Node& node : nodes_) node.waiting = 0;
    for (BusId bus = 0; bus < buses; ++bus) for_each_edge_from(bus, [&](BusId to) { ++nodes_[to].waiting; });
    for (BusId bus = 1; bus < buses; ++bus) {
        if (nodes_[bus].waiting == 0) order.push_back(bus);
    }
    // The master goes last, whatever feeds it.
    for (std::size_t i = 0; i < order.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows as it is read
        for_each_edge_from(order[i], [&](BusId to) {
            if (--nodes_[to].waiting == 0 && to != kMaster) order.push_back(to);
        });
    }
    const bool complete = order.size() + 1 == nodes_.size();
    for (BusId bus = 1; bus < buses; ++bus) {
        if (nodes_[bus].waiting != 0) order.push_back(bus);
    }
    order.push_back(kMaster);
    return complete;
}

void Routing::list_routes(Frame now) {
    SpanEnd span_end(now);
    plan_.routes.clear();
    for (std::size_t rank = 0; rank < nodes_.size(); ++rank) nodes_[plan_.order[rank]].rank = rank;
    for (const Node& node : nodes_) {
        for (const Route& route : node.routes) {
            span_end.until(route.gain.origin);
            span_end.watch(route.gain);
            if (is_open(route, now) && nodes_[route.to].rank > node.rank) plan_.routes.push_back(route);
        }
    }
    change_ = span_end.frame();
}

}  // namespace mixdown::mixer
