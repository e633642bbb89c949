#include "scene/time/names.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

void collect_buses(const Object& scene, Names& names) {
    for (const std::string_view name : {"master", "music", "effects", "dialog"}) names.buses.add(name);
    names.buses[mixer::kMaster] = scene[Key::master].node;
    const Entry buses = scene[Key::buses];
    std::vector<Node> declared;
    buses.for_each_named([&](Node bus) {
        if (bus.name() == "master" || bus.name() == kListenerName) {
            buses.part(bus).refuse(fmt::format("the {} is set up at the top level of the scene", bus.name()));
        } else if (std::ssize(declared) == limits::kBuses) {
            buses.part(bus).refuse(fmt::format("more than {} buses, which is the limit", limits::kBuses));
            buses.faults->throw_if_failed();
        } else {
            declared.push_back(bus);
        }
    });
    // Their numbers settle the order in which buses are summed, which must survive a tool that sorts a scene's keys.
    std::stable_sort(declared.begin(), declared.end(), [](Node a, Node b) { return a.name() < b.name(); });
    for (const Node bus : declared) names.buses[names.buses.add(bus.name())] = bus;
}

/// A parent that is missing, or that is part of a cycle, gives way to the master.
void collect_parents(Names& names) {
    std::vector<mixer::BusId> written(names.buses.size(), mixer::kMaster);
    for (std::uint32_t bus = 1; bus < written.size(); ++bus) {
        const Node parent = names.buses[bus].find(Key::parent);
        if (parent.is(Kind::string))
            written[bus] = static_cast<mixer::BusId>(names.buses.find(parent.text()).value_or(mixer::kMaster));
    }
    names.bus_facts.resize(written.size());
    for (std::size_t bus = 1; bus < written.size(); ++bus) {
        mixer::BusId ancestor = written[bus];
        for (std::size_t step = 0; step < written.size() && ancestor != bus && ancestor != mixer::kMaster; ++step)
            ancestor = written[ancestor];
        if (ancestor != bus) names.bus_facts[bus].parent = written[bus];
    }
}

void collect_bus_facts(Names& names) {
    collect_parents(names);
    for (std::size_t bus = 0; bus < names.bus_facts.size(); ++bus) {
        BusFacts& facts = names.bus_facts[bus];
        std::bitset<kKeyCount> taken;
        for (auto ancestor = static_cast<mixer::BusId>(bus);; ancestor = names.bus_facts[ancestor].parent) {
            facts.speech = facts.speech || ancestor == kDialogBus;
            const Node queue = names.buses[ancestor].find(Key::queue);
            if (queue && !(queue.is(Kind::boolean) && queue.text() == "false")) facts.queue = ancestor;
            const Node automix = names.buses[ancestor].find(Key::automix);
            if (ancestor != bus && automix && automix.text() == "true") facts.automix = ancestor;
            for (const Node member : names.buses[ancestor].find(Key::defaults)) {
                if (taken[index_of(member.key())] || defaults_form().find(member.key(), use::kAny) == nullptr) continue;
                taken.set(index_of(member.key()));
                facts.defaults.push_back(member);
            }
            if (ancestor == mixer::kMaster) break;
        }
    }
}

/// Faults are left to the reader of the effects.
void collect_effects(Node owner, std::uint32_t bus, Names& names) {
    for (const Node effect : owner.find(Key::effects)) {
        const Node id = effect.find(Key::id);
        if (!id.is(Kind::string) || names.effects.find(id.text())) continue;
        const Entry type{effect.find(Key::type), effect_form().find(Key::type, use::kAny)};
        names.effects.add(id.text(), {static_cast<mixer::BusId>(bus), type.known_word().value_or(0)});
    }
}

void note_length(std::string_view name, Names& names) {
    if (looks_like_a_sum(name)) names.longest_like_a_sum = std::max(names.longest_like_a_sum, name.size());
}

void collect_shots(const Entry& shots, Names& names) {
    names.has_shots = static_cast<bool>(shots);
    shots.for_each_named([&](Node node) {
        const Object shot(shots.part(node), "a shot");
        if (shot.node() && !(shot.has(Key::start) && shot.has(Key::end)))
            shots.part(node).refuse(R"(a shot needs a "start" and an "end")");
        names.shots.add(node.name(), {{shot[Key::start].node}, {shot[Key::end].node}});
        note_length(node.name(), names);
    });
}

void collect_ids(const Document& document, Names& names) {
    for (std::uint32_t event = 0; event < document.event_count(); ++event) {
        const EventHead head(document.event(event), names.sounds);
        if (head.verb.is(Kind::string) && head.verb.key() == Key::set) {
            if (const auto bus = names.buses.find(head.verb.text()))
                collect_effects(document.event(event), *bus, names);
        }
        if (!head.id || names.buses.find(head.id.text())) continue;
        note_length(head.id.text(), names);
        Id& id = names.ids[names.ids.add(head.id.text())];
        id.kinds |= head.kind;
        if (head.live) continue;
        id.event = event;
        ++id.starts;
    }
}

void collect_followers(const Document& document, Names& names) {
    for (std::uint32_t event = 0; document.has_key(Key::align) && event < document.event_count(); ++event) {
        const Node align = document.event(event).find(Key::align);
        const std::optional<mixer::VoiceName> leader =
            align.is(Kind::string) ? names.ids.find(align.text()) : std::nullopt;
        const EventHead head(document.event(event), names.sounds);
        if (!leader || head.kind != use::kSetClip) continue;
        const std::string_view id = head.id ? head.id.text() : names.made_up_ids.emplace_back(made_up_id(event));
        names.followers[*leader].push_back(
            {event, names.ids.add(id, {.event = event, .starts = 1, .kinds = head.kind})});
    }
}

}  // namespace

mixer::BusId bus_of_start(const Names& names, Node event, const EventHead& head) {
    Node name = head.sound.find(Key::bus);
    for (const Node member : event) name = member.key() == Key::bus ? member : name;
    const std::optional<std::uint32_t> bus = name.is(Kind::string) ? names.buses.find(name.text()) : std::nullopt;
    return static_cast<mixer::BusId>(bus.value_or(head.verb.key() == Key::music ? kMusicBus : kEffectsBus));
}

std::string Names::text_of(AnchorName name) const {
    using enum AnchorName::Of;
    if (name.of == AnchorName::Of::scene_end) return "end";
    if (name.of == marker) return std::string(markers.name(name.number));
    const std::string_view owner = name.of == shot_start || name.of == shot_end ? shots.name(name.number)
                                   : name.of == bus_start || name.of == bus_end ? buses.name(name.number)
                                                                                : ids.name(name.number);
    const bool begins = name.of == start || name.of == shot_start || name.of == bus_start;
    return fmt::format("{}{}", owner, name.of == AnchorName::Of::moments ? "@" : begins ? ".start" : ".end");
}

const Anchor& Names::anchor(AnchorName name) const {
    if (name.of == AnchorName::Of::scene_end) return scene_end.anchor;
    if (name.of == AnchorName::Of::marker) return markers[name.number].anchor;
    if (name.of == AnchorName::Of::shot_start) return shots[name.number].start.anchor;
    if (name.of == AnchorName::Of::shot_end) return shots[name.number].end.anchor;
    if (name.of == AnchorName::Of::bus_start) return bus_facts[name.number].start;
    if (name.of == AnchorName::Of::bus_end) return bus_facts[name.number].end;
    if (name.of == AnchorName::Of::moments) return moments[name.number].start;
    return name.of == AnchorName::Of::start ? ids[name.number].start : ids[name.number].end;
}

Anchor& Names::anchor(AnchorName name) { return const_cast<Anchor&>(std::as_const(*this).anchor(name)); }

bool Names::is_free(const Entry& id) const {
    if (!buses.find(id.node.text()) && !effects.find(id.node.text()) && id.node.text() != kListenerName) return true;
    id.refuse(in_quotes(id.node.text()) + " is taken: ids, buses, master and listener share one set of names");
    return false;
}

std::optional<mixer::BusId> Names::bus(const Entry& name) const {
    const std::optional<std::string_view> text = name.name();
    if (!text) return std::nullopt;
    if (const auto number = buses.find(*text)) return static_cast<mixer::BusId>(*number);
    return name.refuse(no_such_bus(*text));
}

std::string Names::no_such_bus(std::string_view name) const {
    NearMiss near(name);
    buses.offer_to(near);
    return "no bus is named " + in_quotes(name) + near.advice();
}

EventHead::EventHead(Node event, const Sounds& sounds) {
    Node named;
    for (const Node member : event) {
        const Key key = member.key();
        if (!verb && is_verb(key) && !member.is(Kind::null)) verb = member;
        if (!named && key == Key::id) named = member;
        if (key == Key::live) live = member.is(Kind::boolean) && member.text() == "true";
    }
    if (!verb) return;
    if (verb.key() == Key::play || verb.key() == Key::music) {
        const auto number = verb.is(Kind::string) ? sounds.find(verb.text()) : std::nullopt;
        if (number) sound = sounds[*number];
        kind = sound.find(Key::tone) ? use::kSetTone : use::kSetClip;
    } else {
        kind = verb.key() == Key::tone ? use::kSetTone : verb.key() == Key::stream ? use::kSetStream : 0;
    }
    if (!named) named = sound.find(Key::id);
    if (kind != 0 && named.is(Kind::string)) id = named;
}

Names collect_names(const Document& document, const Object& scene, const TimeBase& clock) {
    Names names;
    collect_buses(scene, names);
    collect_bus_facts(names);
    for (std::uint32_t bus = 0; bus < names.buses.size(); ++bus) collect_effects(names.buses[bus], bus, names);

    const Entry markers = scene[Key::markers];
    markers.for_each_named([&](Node marker) {
        if (reads_as_time(marker.name(), clock)) {
            markers.part(marker).refuse("the name " + in_quotes(marker.name()) + " reads as a time; choose another");
        } else {
            names.markers.add(marker.name(), {marker});
            note_length(marker.name(), names);
        }
    });

    collect_shots(scene[Key::shots], names);

    for (const std::string_view noise : {"white", "pink"}) names.families.add(noise);
    scene[Key::sounds].for_each_named([&](Node sound) {
        names.sounds.add(sound.name(), sound);
        names.families.add(sound.name());
    });
    collect_ids(document, names);
    collect_followers(document, names);
    return names;
}

}  // namespace mixdown::scene
