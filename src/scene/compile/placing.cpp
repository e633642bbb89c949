// When the voices of events start and end.
#include <fmt/format.h>

#include "base/text.h"
#include "scene/compile/events.h"
#include "scene/time/times.h"

namespace mixdown::scene {

std::optional<audio::FitSlot> EventReader::fit_slot(const Object& voice, const EventHead& head, bool live,
                                                    const Leeway* leeway) const {
    const Entry fit = voice[Key::fit];
    if (!fit) return std::nullopt;
    const std::optional<Time> time = read_time(context_, fit);
    if (!time || !within_time_limit(context_, fit, time->frames, "the time")) return std::nullopt;
    const std::optional<double> pitch = fixed_pitch(voice, head.sound, 1);
    if (!pitch) return fit.refuse(R"("fit" needs a fixed pitch, not keyframes)");
    if (is_loop(voice[Key::loop].node)) return fit.refuse(R"(a loop has no end to fit; give it a "tempo")");

    audio::FitSlot slot{time->frames.nearest(), time->absolute && voice.has(Key::sync), *pitch};
    if (const QueuedCue* queued = turns_.find(voice.node());
        leeway == nullptr && queued != nullptr && !queued->turns.empty())
        leeway = &queued->turns.front().leeway;
    if (time->absolute) {
        if (live)
            return fit.refuse(
                R"(in a control event "fit" is a length, since the frame on which it starts is not known)");
        const std::optional<EventTiming> timing = read_timing(context_, voice, {});
        if (!timing) return std::nullopt;
        if (timing->count > 1)
            return fit.refuse(R"(the repeats of an event cannot all end at one place; write "fit" as a length)");
        slot.frames -= leeway != nullptr ? leeway->at : timing->first.nearest();
    }
    if (leeway == nullptr) return slot;
    slot.spare = std::clamp<Frames>(leeway->latest - leeway->at - slot.frames, 0, leeway->borrow);
    slot.frames -= leeway->held;
    return slot;
}

Node EventReader::reference_of(const Object& voice, bool live) const {
    const Entry align = voice[Key::align];
    const auto refuse = [&](std::string why) { return align.refuse(std::move(why)), Node(); };
    const std::optional<std::string_view> text = align.name();
    if (!text) return {};
    if (live || document_ == nullptr) return refuse("a control event plays when it comes, and cannot be aligned");
    const std::optional<std::uint32_t> name = context_.names.ids.find(*text);
    if (!name) {
        NearMiss near(*text);
        context_.names.ids.offer_to(near);
        return refuse("no event of the scene starts the id " + in_quotes(*text) + near.advice());
    }
    const Id& id = context_.names.ids[*name];
    if (id.starts != 1 || id.kinds != use::kSetClip)
        return refuse(in_quotes(*text) + " has to be one clip, which one event starts");
    const Node event = document_->event(id.event);
    if (event.find(Key::align))
        return refuse(in_quotes(*text) + " is aligned itself; align all the clips to one that is not");

    const EventHead head(event, context_.sounds);
    const Object reference = voice_fields(event, head);
    const auto is_pitched = [&](Node effect) {
        return effect.find(Key::type).is(Kind::string) && folded(effect.find(Key::type).text()).starts_with("pitch");
    };
    bool plain = !reference.has(Key::every) && !is_loop(reference[Key::loop].node) &&
                 reference[Key::reverse].flag() != true && !reference[Key::file].node.is(Kind::list) &&
                 fixed_pitch(reference, head.sound, 1) == 1 &&
                 reference[Key::stretch].known_word() != static_cast<std::size_t>(Stretcher::edit);
    for (const Node effect : reference[Key::effects].node) plain = plain && !is_pitched(effect);
    if (!plain) return refuse(in_quotes(*text) + " has to play one file once, forward and at its own pitch");
    if (voice[Key::file].node.is(Kind::list)) return refuse("an aligned clip is one file, and this sound has several");
    if (const QueuedCue* queued = turns_.find(event); queued != nullptr && !queued->placed()) {
        turns_.await(*queued);
        return context_.faults.suppress_error(), Node();
    }
    return event;
}

std::optional<Frames> EventReader::sync_lead(const Object& voice, const EventHead& head,
                                             const CompiledClip* compiled) const {
    if (compiled == nullptr || compiled->sync == 0) return 0;
    const std::optional<double> pitch = fixed_pitch(voice, head.sound, compiled->clips->pitch_shift);
    if (!pitch) return voice[Key::sync].refuse(R"("sync" needs a fixed pitch, not keyframes)");
    return math::nearest(compiled->sync / *pitch);
}

std::optional<EventTiming> EventReader::start_timing(const Object& voice, const EventHead& head,
                                                     const CompiledClip* compiled, std::optional<Frame> now) {
    std::optional<EventTiming> timing = read_timing(context_, voice, now);
    if (head.live || now) return timing;
    const std::optional<Frames> lead = sync_lead(voice, head, compiled);
    if (!timing || !lead) return std::nullopt;
    if (const QueuedCue* queued = turns_.find(voice.node()))
        return queued->turns.empty() ? EventTiming{.count = 0} : EventTiming{queued->turns.front().frames.begin};
    if (*lead != 0) timing->first = timing->first - *lead;
    if (compiled != nullptr && compiled->reference)
        timing->first = start_of(reference_of(voice, false)).frames + compiled->late_by;
    return timing;
}

std::optional<Rational> EventReader::allowed_length(const Object& voice, const CompiledClip* compiled) const {
    const std::optional<Rational> own = read_length(context_, voice[Key::lasting]);
    if (compiled == nullptr || !compiled->reference) return own;
    const Node event = reference_of(voice, false);
    const std::optional<Rational> theirs =
        read_length(context_, voice_fields(event, EventHead(event, context_.sounds))[Key::lasting]);
    if (!theirs) return own;
    const Rational left = std::max(*theirs - compiled->late_by, Rational());
    return std::min(own.value_or(left), left);
}

Anchor EventReader::length_of(const Object& voice, const EventHead& head, const CompiledClip* compiled,
                              std::uint32_t tag, const Rational& start) {
    using enum Anchor::State;
    if (const std::optional<Rational> length = allowed_length(voice, compiled)) return {*length, known};
    if (head.kind == use::kSetStream && files_.spools()) {
        const auto clip = stream_clip(voice, tag, start);
        if (!clip) return {{}, faulty};
        // A check reads no stream. A minute stands in for it, so that a time such as "ID.end - 2s" is no fault.
        return {files_.reads_streams() ? clip->format().frames : Frames{60} * context_.clock.rate.hz, known};
    }
    if (compiled == nullptr || compiled->frames == kNever) return {{}, endless};
    if (!compiled->frames) return {{}, uneven_files};
    if (compiled->fitted) return {*compiled->fitted, known};
    const std::optional<double> pitch = fixed_pitch(voice, head.sound, compiled->clips->pitch_shift);
    return pitch ? Anchor{audio::frames_at_pitch(*compiled->frames, *pitch), known} : Anchor{{}, moving_pitch};
}

Anchor EventReader::start_of(Node node) {
    if (const QueuedCue* queued = turns_.find(node)) {
        if (!queued->placed()) turns_.await(*queued);
        if (!queued->placed() || queued->turns.empty())
            return {{}, queued->placed() ? queued->end : Anchor::State::faulty};
        return {queued->turns.front().frames.begin, Anchor::State::known};
    }
    const EventHead head(node, context_.sounds);
    const Object voice = voice_fields(node, head);
    const bool moved = voice.has(Key::sync) || voice.has(Key::align);
    const std::shared_ptr<CompiledClip> compiled = moved ? clips_of(voice, head, false) : nullptr;
    return {start_timing(voice, head, compiled.get(), {}).value_or(EventTiming{}).first, Anchor::State::known};
}

Anchor EventReader::end_of(Node node, std::uint32_t tag) {
    if (const QueuedCue* queued = turns_.find(node)) {
        const Anchor start = start_of(node);
        return start.state == Anchor::State::known ? Anchor{queued->turns.back().frames.end, queued->end} : start;
    }
    const std::uint64_t errors = context_.faults.error_count();
    const EventHead head(node, context_.sounds);
    const Object voice = voice_fields(node, head);
    const bool needs_clip =
        head.kind == use::kSetClip && (!voice.has(Key::lasting) || voice.has(Key::sync) || voice.has(Key::align));
    const std::shared_ptr<CompiledClip> compiled = needs_clip ? clips_of(voice, head, false) : nullptr;
    const Rational start = start_timing(voice, head, compiled.get(), {}).value_or(EventTiming{}).last();
    if (context_.faults.error_count() != errors) return {{}, Anchor::State::faulty};
    const Anchor length = length_of(voice, head, compiled.get(), tag, start);
    return {start + length.frames, length.state};
}

// Every voice is visited, so that one trial finds all the anchors that the bus needs.
Anchor EventReader::edge_of_bus(mixer::BusId bus, bool end) {
    using enum Anchor::State;
    Anchor edge{{}, no_voices};
    for (std::uint32_t tag = 0; tag < document_->event_count(); ++tag) {
        const Node event = document_->event(tag);
        const EventHead head(event, context_.sounds);
        if (head.kind == 0 || head.live || !context_.names.lies_within(bus_of_start(context_.names, event, head), bus))
            continue;
        const Anchor own = end ? end_of(event, tag) : start_of(event);
        if (own.state == no_voices) continue;
        const bool further = end ? edge.frames < own.frames : own.frames < edge.frames;
        if (edge.state == no_voices || (edge.state == known && (further || own.state != known))) edge = own;
    }
    return edge;
}

VoiceMoments EventReader::moments_of(Node node) {
    const EventHead head(node, context_.sounds);
    const Anchor start = start_of(node);
    if (start.state != Anchor::State::known) return {start};
    if (head.kind != use::kSetClip) return {{{}, Anchor::State::no_clip}};
    const Object voice = voice_fields(node, head);
    const std::shared_ptr<CompiledClip> compiled = clips_of(voice, head, false);
    const std::optional<double> pitch = fixed_pitch(voice, head.sound, compiled->clips->pitch_shift);
    if (compiled->clips->views.empty()) return {{{}, Anchor::State::faulty}};
    if (!pitch || compiled->clips->files() != 1) return {{{}, Anchor::State::no_clip}};
    return {start, compiled->clips, *pitch};
}

EventTiming EventReader::written_timing(Node node) {
    const Diagnostics::Trial muted(context_.faults);
    return read_timing(context_, Object(node, event_form(), context_.faults), {}).value_or(EventTiming{});
}

bool EventReader::syncs(Node node) const {
    if (!document_->has_key(Key::sync)) return false;
    const Diagnostics::Trial muted(context_.faults);
    return voice_fields(node, EventHead(node, context_.sounds)).has(Key::sync);
}

EventReader::Extent EventReader::extent_of(Node node, std::uint32_t tag, const Leeway& leeway) {
    const Diagnostics::Trial muted(context_.faults);
    const std::uint64_t errors = context_.faults.error_count();
    const EventHead head(node, context_.sounds);
    const Object voice = voice_fields(node, head);
    const std::shared_ptr<CompiledClip> compiled =
        head.kind == use::kSetClip ? clips_.of(voice, usage_of(voice, head, false, &leeway)) : nullptr;
    const Extent extent{sync_lead(voice, head, compiled.get()).value_or(0),
                        length_of(voice, head, compiled.get(), tag, leeway.at), compiled};
    return context_.faults.error_count() == errors ? extent : Extent{.length = {{}, Anchor::State::faulty}};
}

}  // namespace mixdown::scene
