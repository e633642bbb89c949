// An event's verb, and the events that act on a target.
#include "scene/compile/events.h"

#include <fmt/core.h>

#include "scene/compile/changes.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

/// An event's target, with the fields that a `set` of it takes.
struct EventTarget {
    std::optional<mixer::CommandTarget> target;  ///< Nothing if it is at fault, or if there is nothing to do.
    Uses set_uses = use::kSet;
    std::string_view what = "a set";
    std::optional<mixer::EffectName> effect;  ///< On the bus that is the target.
};

EventTarget voice_target(const VoiceIds::Member& voice) {
    const std::string_view what = voice.kinds == use::kSetTone     ? R"(a "set" on a tone)"
                                  : voice.kinds == use::kSetStream ? R"(a "set" on a stream)"
                                  : voice.kinds == use::kSetClip   ? R"(a "set" on a clip)"
                                                                   : R"(a "set" on a voice)";
    return {mixer::CommandTarget::voice(voice.name), voice.kinds, what};
}

/// A record may lack the starts that an event's id had when the event was checked, since they were not yet due.
EventTarget read_target(const Context& context, const Entry& verb, const VoiceIds& ids, bool recorded) {
    const std::optional<std::string_view> name = verb.name();
    if (!name) return {};
    if (const auto bus = context.names.buses.find(*name)) {
        const auto target = mixer::CommandTarget::bus(static_cast<mixer::BusId>(*bus));
        return *bus == mixer::kMaster ? EventTarget{target, use::kSetMaster, "a set of the master"}
                                      : EventTarget{target, use::kSetBus, R"(a "set" on a bus)"};
    }
    if (*name == kListenerName) {
        if (verb.node.key() == Key::set)
            return {mixer::CommandTarget::listener(), use::kSetListener, "a set of the listener"};
        verb.refuse("the listener can only be set");
        return {};
    }
    if (const auto effect = context.names.effects.find(*name)) {
        if (verb.node.key() == Key::set)
            return {mixer::CommandTarget::bus(context.names.effects[*effect].bus), use::kSetEffect,
                    R"(a "set" on an effect)", effect};
        verb.refuse("an effect can only be set");
        return {};
    }
    if (const std::optional<VoiceIds::Member> voice = ids.find(*name)) {
        return voice_target({voice->name, recorded ? use::kSetVoice : voice->kinds});
    }
    if (recorded) return {};
    NearMiss near(*name);
    context.names.buses.offer_to(near);
    context.names.effects.offer_to(near);
    near.consider(kListenerName);
    ids.offer_to(near);
    const std::string advice =
        context.sounds.find(*name) ? R"(; that is a sound, so give its voice an "id")" : near.advice();
    verb.refuse("no voice or bus is named " + in_quotes(*name) + advice);
    return {};
}

}  // namespace

std::optional<VoiceIds::Member> VoiceIds::find(std::string_view id) const {
    const std::optional<std::uint32_t> name = names_.ids.find(id);
    return name ? std::optional(Member{*name, names_.ids[*name].kinds}) : std::nullopt;
}

mixer::VoiceName VoiceIds::name_for(const Entry& id) {
    return names_.ids.find(id.node.text()).value_or(mixer::kUnnamed);
}

void EventReader::forget() {
    clips_.forget();
    templates_.forget();
}

void EventReader::check_one_verb(Object& event, Node first) const {
    for (const Key verb : kVerbs) {
        if (verb == first.key() || !event.has(verb)) continue;
        event[verb].refuse(fmt::format("an event has one verb, and this one has {} already", in_quotes(first.name())));
        event.drop(verb);
    }
}

void EventReader::read_command(Node node, const EventHead& head, const EventScope& scope, Event& event) const {
    const std::uint64_t errors = context_.faults.error_count();
    Object command(node, event_form(), context_.faults);
    check_one_verb(command, head.verb);
    const Key verb = head.verb.key();
    const EventTarget aimed = read_target(context_, command[verb], scope.ids, head.live && !scope.now);
    const bool at_voice = aimed.target && aimed.target->kind == mixer::CommandTarget::Kind::voice;
    if (verb == Key::set) context_.check(command, aimed.set_uses, aimed.what);
    if (verb == Key::stop)
        context_.check(command, at_voice ? use::kStopVoice : use::kStopBus, at_voice ? "a stop of a voice" : "a stop");
    if (verb == Key::pause || verb == Key::resume) context_.check(command, use::kPause, "a pause or a resume");
    static_cast<void>(command[Key::live].flag());
    event.timing = read_timing(context_, command, scope.now).value_or(EventTiming{.count = 0});

    const mixer::CommandTarget target = aimed.target.value_or(mixer::CommandTarget{});
    if (verb == Key::pause) event.actions.emplace_back(mixer::Pause{target});
    if (verb == Key::resume) event.actions.emplace_back(mixer::Resume{target});
    if (verb == Key::stop) {
        event.actions.emplace_back(mixer::Stop{target, read_frames(context_, command[Key::fade]).value_or(0),
                                               command[Key::cut_tails].flag().value_or(false)});
    }
    if (verb == Key::set && aimed.target) {
        Changes changes(context_, command, scope.now ? Changes::Occasion::control : Changes::Occasion::set, files_,
                        scope.store, event.actions);
        if (!event.live && event.timing.count == 1) changes.set_frame(event.timing.first.nearest());
        if (at_voice) changes.of_voice(target.index);
        if (aimed.effect) {
            changes.of_effect(*aimed.effect);
        } else if (target.kind == mixer::CommandTarget::Kind::bus) {
            changes.of_bus(static_cast<mixer::BusId>(target.index));
        }
        if (target.kind == mixer::CommandTarget::Kind::listener) changes.of_listener();
        changes.check_over();
        if (event.actions.empty() && context_.faults.error_count() == errors) {
            context_.faults.error(node, R"(this "set" has no value beside it, such as a "gain")");
        }
    }
    if (!aimed.target) event.actions.clear();
}

bool EventReader::read(Node node, const EventScope& scope, Event& event) {
    const std::uint64_t errors = context_.faults.error_count();
    const EventHead head(node, context_.sounds);
    event.actions.clear();
    event.live = head.live || scope.now;
    event.family = {};
    event.seed.reset();
    event.compiled.reset();
    if (head.kind != 0) {
        read_start(node, head, scope, event);
    } else if (head.verb) {
        read_command(node, head, scope, event);
    } else {
        // A misspelt verb is reported as an unknown key, with the right one.
        Object(node, event_form(), context_.faults).check(use::kEvent | use::kMusic, "an event");
        if (context_.faults.error_count() == errors) {
            context_.faults.error(node, "an event needs a verb: play, tone, music, stream, set, stop, pause or resume");
        }
    }
    return context_.faults.error_count() == errors;
}

}  // namespace mixdown::scene
