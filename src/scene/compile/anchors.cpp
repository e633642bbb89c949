#include "scene/compile/anchors.h"

#include "scene/time/times.h"

namespace mixdown::scene {

std::optional<Rational> read_marker(const Context& context, Node marker) {
    const Entry entry{marker, scene_form().find(Key::markers, use::kAny), &context.faults};
    const std::optional<Time> time = read_time(context, entry);
    if (!time || !within_time_limit(context, entry, time->frames, "the marker")) return std::nullopt;
    return time->frames;
}

void Anchors::need(AnchorName name, const Entry& user) {
    if (names_.anchor(name).state == Anchor::State::pending) {
        const std::string text = names_.text_of(name);
        const bool muted = context_.faults.set_muted(false);
        user.refuse("a cycle of references: " + in_quotes(text) + " depends on this time");
        context_.faults.set_muted(muted);
    } else if (stack_.empty()) {
        settle(name);
    } else {
        stack_.push_back(name);
    }
}

Anchor Anchors::trial(AnchorName name) {
    if (name.of == AnchorName::Of::scene_end) {
        const Entry duration{names_.scene_end.node, scene_form().find(Key::duration, use::kAny), &context_.faults};
        return {read_length(context_, duration).value_or(Rational()),
                duration ? Anchor::State::known : Anchor::State::automatic};
    }
    if (name.of == AnchorName::Of::marker) {
        return {read_marker(context_, names_.markers[name.number].node).value_or(Rational()), Anchor::State::known};
    }
    if (name.of == AnchorName::Of::shot_start || name.of == AnchorName::Of::shot_end) {
        const Shot& shot = names_.shots[name.number];
        const std::optional<Rational> place =
            read_marker(context_, (name.of == AnchorName::Of::shot_start ? shot.start : shot.end).node);
        return {place.value_or(Rational()), place ? Anchor::State::known : Anchor::State::faulty};
    }
    if (name.of == AnchorName::Of::bus_start || name.of == AnchorName::Of::bus_end)
        return reader_.edge_of_bus(static_cast<mixer::BusId>(name.number), name.of == AnchorName::Of::bus_end);
    const Id& id = names_.ids[name.number];
    if (id.starts != 1) return {{}, Anchor::State::not_one_start};
    const Node event = document_.event(id.event);
    if (name.of == AnchorName::Of::moments) {
        const VoiceMoments found = reader_.moments_of(event);
        names_.moments[name.number].clips = found.clips;
        names_.moments[name.number].pitch = found.pitch;
        return found.start;
    }
    return name.of == AnchorName::Of::start ? reader_.start_of(event) : reader_.end_of(event, id.event);
}

void Anchors::settle(AnchorName name) {
    Diagnostics& faults = context_.faults;
    const Diagnostics::Trial muted(faults);
    for (stack_.push_back(name); !stack_.empty();) {
        const std::size_t depth = stack_.size();
        Anchor& anchor = names_.anchor(stack_.back());
        if (anchor.state < Anchor::State::known) {
            anchor.state = Anchor::State::pending;
            const std::uint64_t errors = faults.error_count();
            const Anchor result = trial(stack_.back());
            if (reader_.turns().awaited != nullptr) return put_off();
            if (stack_.size() > depth) continue;
            anchor = faults.error_count() == errors ? result : Anchor{{}, Anchor::State::faulty};
        }
        stack_.pop_back();
    }
}

void Anchors::put_off() {
    for (const AnchorName name : std::exchange(stack_, {})) {
        if (names_.anchor(name).state == Anchor::State::pending) names_.anchor(name).state = Anchor::State::unknown;
    }
}

void Anchors::settle_all() {
    settle({AnchorName::Of::scene_end});
    for (std::uint32_t marker = 0; marker < names_.markers.size(); ++marker) settle({AnchorName::Of::marker, marker});
    for (std::uint32_t shot = 0; shot < names_.shots.size(); ++shot) {
        settle({AnchorName::Of::shot_start, shot});
        settle({AnchorName::Of::shot_end, shot});
    }
    for (std::uint32_t id = 0; id < names_.ids.size(); ++id) {
        settle({AnchorName::Of::start, id});
        settle({AnchorName::Of::end, id});
    }
}

}  // namespace mixdown::scene
