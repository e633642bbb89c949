#include "scene/compile/lookahead_passes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/limits.h"
#include "scene/compile/bus_graph.h"

namespace mixdown::scene {
namespace {

using Link = mixer::Connections::Kind;
using Slots = std::vector<Schedule::Slot>;

Slots own_reroutes(const Schedule& schedule) {
    Slots slots = schedule.select(&mixer::Connections::are_in);
    std::erase_if(slots, [](const Schedule::Slot& slot) { return slot.phase == Phase::live; });
    return slots;
}

class RoutingCheck {
public:
    RoutingCheck(ScoreData& data, Diagnostics& faults)
        : data_(data), faults_(faults), graph_(data.names.buses.size()) {}

    void run() {
        const Slots slots = own_reroutes(data_.schedule);
        break_first_cycles(slots);
        for (ScheduleCursor walk(data_.schedule, slots); walk.next_frame() != kNever;) {
            const Schedule::Slot slot = walk.next().slot;
            follow(slot);
            // Two sends may change places on one frame, in either order.
            if (walk.next_frame() != slot.frame) check_changed();
        }
    }

private:
    [[nodiscard]] Node field_of(const Schedule::Slot& slot, Key key) const {
        return data_.node_of(data_.schedule.step(slot).tag).find(key);
    }

    void orphan(const Schedule::Slot& slot, mixer::SetParent& set) {
        faults_.warning(
            field_of(slot, Key::parent),
            "a cycle of parents, so the bus " + in_quotes(data_.names.buses.name(set.bus)) + " goes to the master");
        set.parent = mixer::kMaster;
    }

    /// The set-up has no order, so every bus of a cycle is treated alike.
    void break_first_cycles(const Slots& slots) {
        BusGraph parents(data_.names.buses.size());
        std::vector<std::pair<Schedule::Slot, mixer::SetParent*>> sets;
        for (const Schedule::Slot& slot : slots) {
            auto* set = data_.schedule.find<mixer::SetParent>(slot);
            if (set == nullptr || slot.phase != Phase::set_up) continue;
            parents.apply({set->bus, Link::parent, {set->parent}});
            sets.emplace_back(slot, set);
        }
        for (const auto& [slot, set] : sets) {
            if (!parents.cycle_through(set->bus, data_.names).empty()) orphan(slot, *set);
        }
    }

    void follow(const Schedule::Slot& slot) {
        auto* set = data_.schedule.find<mixer::SetParent>(slot);
        if (set != nullptr && graph_.lies_within(set->parent, set->bus)) orphan(slot, *set);
        const mixer::Connections change =
            mixer::Connections::of(data_.schedule.step(slot).action).value_or(mixer::Connections{});
        if (graph_.apply(change) && !change.others.empty())
            changed_[{change.kind != Link::parent, change.bus, change.kind}] = slot;
    }

    /// Sends and ducks are blamed before parents. What is blamed is taken away, so that each cycle is reported once.
    void check_changed() {
        for (const auto& change : changed_) {
            const auto [removable, bus, field] = change.first;
            const std::string cycle = graph_.cycle_through(bus, data_.names);
            if (cycle.empty()) continue;
            faults_.error(field_of(change.second, key_of(field)),
                          "a cycle through sends, level ducks or key inputs: " + cycle);
            graph_.apply({bus, field, removable ? std::vector<mixer::BusId>() : std::vector{mixer::kMaster}});
        }
        changed_.clear();
    }

    ScoreData& data_;
    Diagnostics& faults_;
    BusGraph graph_;
    std::map<std::tuple<bool, mixer::BusId, Link>, Schedule::Slot, std::greater<>> changed_;
};

/// The buses whose voices may at some time play within one of `roots`.
std::vector<bool> buses_within(const ScoreData& data, const std::set<mixer::BusId>& roots) {
    BusGraph tree(data.names.buses.size());
    std::vector<bool> within(data.names.buses.size(), !roots.empty());
    for (const Schedule::Slot& slot : data.schedule.select(&mixer::Connections::are_in)) {
        const mixer::Action action = data.schedule.step(slot).action;
        const auto* set = std::get_if<mixer::SetParent>(&action);
        if (set == nullptr) continue;
        if (slot.phase != Phase::set_up) return within;
        tree.apply({set->bus, Link::parent, {set->parent}});
    }
    for (std::size_t bus = 0; bus < within.size(); ++bus) {
        within[bus] = std::ranges::any_of(
            roots, [&](mixer::BusId root) { return tree.lies_within(static_cast<mixer::BusId>(bus), root); });
    }
    return within;
}

/// For each bus, the look-aheads of the ducks that its voices may set off.
std::vector<std::set<Frames>> leads_by_bus(const ScoreData& data) {
    const Schedule& schedule = data.schedule;
    BusGraph tree(data.names.buses.size());
    bool reparented = false;
    std::set<std::pair<mixer::BusId, Frames>> watchers;
    for (const Schedule::Slot& slot : own_reroutes(schedule)) {
        const mixer::Action action = schedule.step(slot).action;
        if (const auto* set = std::get_if<mixer::SetParent>(&action)) {
            if (slot.phase == Phase::set_up) tree.apply({set->bus, Link::parent, {set->parent}});
            reparented = reparented || slot.phase != Phase::set_up;
        } else if (const auto* ducks = std::get_if<mixer::SetDucks>(&action)) {
            for (const mixer::DuckSettings& duck : *ducks->list) {
                const auto* activity = std::get_if<mixer::ActivityDuckSettings>(&duck.mode);
                if (activity != nullptr && activity->lookahead > 0) watchers.emplace(duck.by, activity->lookahead);
            }
        }
    }
    std::vector<std::set<Frames>> leads(watchers.empty() ? 0 : data.names.buses.size());
    for (std::size_t bus = 0; bus < leads.size(); ++bus) {
        for (const auto& [by, lead] : watchers) {
            if (reparented || tree.lies_within(static_cast<mixer::BusId>(bus), by)) leads[bus].insert(lead);
        }
    }
    return leads;
}

}  // namespace

void check_routing(ScoreData& data, Diagnostics& faults) { RoutingCheck(data, faults).run(); }

void bind_effect_sets(ScoreData& data, EventReader& reader, Diagnostics& faults) {
    Schedule& schedule = data.schedule;
    struct LastStarts {
        std::optional<Schedule::Step> own;
        std::optional<Schedule::Step> any;
    };
    std::map<mixer::VoiceName, LastStarts> voices;
    for (const Schedule::Slot& slot : schedule.slots()) {
        if (const auto* set = schedule.find<mixer::SetClips>(slot)) voices[set->voice];
    }
    if (voices.empty()) return;

    const Slots slots = schedule.select([&](const mixer::Action& action) {
        const auto* start = std::get_if<mixer::Start>(&action);
        return start != nullptr ? voices.contains(start->name) : std::holds_alternative<mixer::SetClips>(action);
    });
    std::map<std::uint32_t, const mixer::ClipSet*> met;              // By step.
    std::map<std::uint32_t, std::set<const mixer::ClipSet*>> lists;  // By the start's tag.
    for (ScheduleCursor walk(schedule, slots); walk.next_frame() != kNever;) {
        const Schedule::Slot slot = walk.next().slot;
        const Schedule::Step step = schedule.step(slot);
        if (const auto* start = std::get_if<mixer::Start>(&step.action)) {
            LastStarts& last = voices[start->name];
            last = {slot.phase == Phase::live ? last.own : step, step};
            continue;
        }
        auto& set = *schedule.find<mixer::SetClips>(slot);
        const auto& start = slot.phase == Phase::live ? voices[set.voice].any : voices[set.voice].own;
        const mixer::ClipSet* clips = start ? std::get<mixer::Start>(start->action).clips : nullptr;
        if (clips == nullptr) continue;
        const Node effects = data.node_of(step.tag).find(Key::effects);
        const auto [known, first] = met.try_emplace(slot.step, clips);
        if (first) reader.replace_effects(data.node_of(start->tag), effects, data.store, set);
        // Each list is run over the clip from its start, so their number would multiply the work.
        if (first && lists[start->tag].insert(set.clips).second &&
            lists[start->tag].size() == limits::kEffectLists + 1) {
            return faults.error(
                effects, fmt::format("more than {} different lists of effects for one voice, which is the limit; "
                                     "on a bus, their parameters can move",
                                     limits::kEffectLists));
        }
        if (known->second != clips)
            faults.error(effects, "the repeats of this event meet different clips; give each clip an event of its own");
    }
}

void measure_words(ScoreData& data) {
    const Schedule& schedule = data.schedule;
    std::set<mixer::BusId> sources;
    for (const Schedule::Slot& slot : schedule.slots()) {
        const auto* set = data.schedule.find<mixer::SetDucks>(slot);
        if (set == nullptr) continue;
        for (const mixer::DuckSettings& duck : *set->list) {
            if (duck.follows_words()) sources.insert(duck.by);
        }
    }
    data.follows_words = !sources.empty();
    if (!data.follows_words) return;

    // A control event can make any bus a source.
    if (data.overrides.spare_names > 0) sources = {mixer::kMaster};
    const std::vector<bool> heard = buses_within(data, sources);
    const Preparers preparers(data.prepared, {-kNever, kNever}, data.clock.rate, data.overrides.threads - 1);
    for (const Schedule::Slot& slot : schedule.slots()) {
        const mixer::Action action = schedule.step(slot).action;
        const auto* start = std::get_if<mixer::Start>(&action);
        if (start == nullptr || heard[start->bus]) measure_levels(action);
    }
}

void measure_levels(const mixer::Action& action) {
    const auto* start = std::get_if<mixer::Start>(&action);
    const mixer::ClipSet* clips = mixer::clips_of(action);
    // A stream counts as playing throughout.
    if (clips == nullptr || (start != nullptr && start->patch->fixed_pitch)) return;
    for (const mixer::ClipView& view : clips->views) view.clip().measure_levels();
}

void add_announcements(ScoreData& data, Diagnostics& faults) {
    const std::vector<std::set<Frames>> leads = leads_by_bus(data);
    if (leads.empty()) return;
    Schedule& schedule = data.schedule;
    Slots starts = schedule.select([&](const mixer::Action& action) {
        const auto* start = std::get_if<mixer::Start>(&action);
        if (start == nullptr || leads[start->bus].empty() || start->length == 0) return false;
        return !start->patch->cap || start->patch->cap->voices > 0;
    });
    std::erase_if(starts, [](const Schedule::Slot& slot) { return slot.phase == Phase::live; });
    const auto leads_of = [&](const Schedule::Slot& slot) -> const std::set<Frames>& {
        return leads[std::get<mixer::Start>(schedule.step(slot).action).bus];
    };

    std::int64_t count = 0;
    for (const Schedule::Slot& slot : starts) {
        count += schedule.times(slot) * std::ssize(leads_of(slot));
        if (count <= limits::kEvents) continue;
        return faults.error(data.node_of(schedule.step(slot).tag),
                            "with one for each look-ahead of a duck, " + too_many_events());
    }
    for (const Schedule::Slot& slot : starts) {
        for (const Frames lead : leads_of(slot)) schedule.announce(slot, lead);
    }
    schedule.finish();
}

}  // namespace mixdown::scene
