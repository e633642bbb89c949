#include "mixer/routing.h"

#include <algorithm>

namespace mixdown::mixer {
namespace {

bool is_open(const Route& route, Frame now) { return route.gain.origin <= now; }

}  // namespace

Routing::Routing(std::size_t buses, Frames fade) : nodes_(buses), fade_(fade) {
    for (std::size_t bus = 1; bus < buses; ++bus) {
        nodes_[bus].routes.push_back({static_cast<BusId>(bus), kMaster, true, dsp::Ramp::steady(1)});
    }
    ducked_.reserve(buses);
    pending_.reserve(buses);
    plan_.order.reserve(buses);
}

void Routing::reserve() {
    for (Node& node : nodes_) node.routes.reserve(2 * nodes_.size());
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
        for (const Route& route : node.routes) {
            if (route.gain.to == 0 || reached(route.to)) continue;
            nodes_[route.to].reached = true;
            pending_.push_back(route.to);
        }
    }
}

void Routing::retarget(Route& route, double gain, Frame now) const {
    if (route.gain.to == gain) return;
    route.gain = dsp::Ramp::over({now, reached(route.from) ? now + fade_ : now}, route.gain.at(now), gain);
}

void Routing::open(BusId from, BusId to, bool to_parent, double gain, Frame now) {
    auto& routes = nodes_[from].routes;
    const auto known = std::find_if(routes.begin(), routes.end(),
                                    [&](const Route& route) { return route.to == to && route.to_parent == to_parent; });
    retarget(known != routes.end() ? *known : routes.emplace_back(Route{from, to, to_parent, dsp::Ramp::steady(0)}),
             gain, now);
    if (reached(from)) reach(to);
}

bool Routing::set_parent(BusId bus, BusId parent, Frame now) {
    if (lies_within(parent, bus)) return false;
    open(bus, nodes_[bus].parent, true, 0, now);
    open(bus, parent, true, 1, now);
    nodes_[bus].parent = parent;
    change_ = now;
    return true;
}

void Routing::set_sends(BusId bus, std::span<const Send> sends, Frame now) {
    for (Route& route : nodes_[bus].routes) {
        const bool stays =
            std::any_of(sends.begin(), sends.end(), [&](const Send& send) { return send.to == route.to; });
        if (!route.to_parent && !stays) retarget(route, 0, now);
    }
    for (const Send& send : sends) open(bus, send.to, false, send.gain, now);
    change_ = now;
}

void Routing::set_ducking(BusId bus, const Ducking* ducking, Frame now) {
    nodes_[bus].ducking = ducking;
    std::erase(ducked_, bus);
    if (ducking != nullptr && !ducking->by_level.empty()) ducked_.push_back(bus);
    change_ = now;
}

void Routing::settle(Frame now) {
    if (now < change_) return;
    const auto drop = [&](auto is_over) {
        for (Node& node : nodes_) std::erase_if(node.routes, is_over);
    };
    drop([&](const Route& route) { return route.gain.to == 0 && !route.gain.moves_at(now); });
    // Old and new routes fade across each other, unless together they form a cycle: then the new ones wait their turn.
    if (!sort(now)) {
        for (Node& node : nodes_) {
            for (Route& route : node.routes) {
                if (route.gain.origin == now && route.gain.from == 0) route.gain.origin += fade_;
            }
        }
        if (!sort(now)) {
            drop([](const Route& route) { return route.gain.to == 0; });
            sort(now);
        }
    }
    list_routes(now);
    ++plan_.version;
}

/// Kahn's algorithm, from the buses that have no inputs.
bool Routing::sort(Frame now) {
    const auto for_each_edge_from = [&](BusId bus, auto visit) {
        for (const Route& route : nodes_[bus].routes) {
            if (is_open(route, now)) visit(route.to);
        }
        for (const BusId ducked : ducked_) {
            for (const auto& duck : nodes_[ducked].ducking->by_level) {
                if (duck.by == bus) visit(ducked);
            }
        }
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
