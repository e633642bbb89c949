// The events that start voices.
#include <fmt/format.h>
#include <algorithm>

#include "base/limits.h"
#include "scene/compile/events.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

/// Of these pairs, a voice takes the field that is given nearest to it.
constexpr std::array<std::pair<Key, Key>, 3> kRivalKeys{
    {{Key::tempo, Key::fit}, {Key::pan, Key::azimuth}, {Key::azimuth, Key::position}}};

void withhold_rivals(Object& voice) {
    for (const auto& [one, other] : kRivalKeys) {
        if (voice.has(one)) voice.withhold(other);
        if (voice.has(other)) voice.withhold(one);
    }
}

/// What an aligned clip takes from its reference.
constexpr std::array kReferenceKeys{Key::at,   Key::every, Key::count,     Key::until, Key::from, Key::to,
                                    Key::trim, Key::cut,   Key::max_pause, Key::tempo, Key::fit,  Key::tempo_range,
                                    Key::sync, Key::loop,  Key::reverse,   Key::pitch};
/// What an edit would undo.
constexpr std::array kUneditableKeys{Key::cut, Key::max_pause, Key::sync, Key::reverse, Key::tempo_range};

/// Refuses those of `keys` that the voice has, and keeps it from taking them from a bus.
void rule_out(Object& voice, std::span<const Key> keys, std::string_view why) {
    for (const Key key : keys) {
        if (voice.has(key))
            voice[key].refuse(fmt::format("{}, and has no {} of its own", why, in_quotes(spelling(key))));
        voice.drop(key);
        voice.withhold(key);
    }
}

bool is_edit(const Object& voice) {
    return voice[Key::stretch].known_word() == static_cast<std::size_t>(Stretcher::edit);
}

/// `defaults` come nearest first. Those that do not fit the voice are passed over.
void adopt_defaults(Object& voice, const std::vector<Node>& defaults, Uses kind, Node sound) {
    if (defaults.empty()) return;
    const bool had_fit = voice.has(Key::fit);
    const bool had_velocity = voice.has(Key::velocity);
    for (const Node member : defaults) {
        withhold_rivals(voice);
        if (voice.has(Key::pan)) voice.withhold(Key::position);
        if (event_form().find(member.key(), kind) != nullptr) voice.adopt(member);
    }
    const bool pitch_moves = voice[Key::pitch].node.is(Kind::list) || sound.find(Key::pitch).is(Kind::list);
    if (!had_fit && (pitch_moves || is_loop(voice[Key::loop].node))) voice.drop(Key::fit);
    if (!had_velocity && !voice.has(Key::position)) voice.drop(Key::velocity);
}

void check_rivals(const Object& voice) {
    for (const auto& [one, other] : kRivalKeys) {
        if (!voice.has(one) || !voice.has(other)) continue;
        voice[other].refuse(
            fmt::format(R"("{}" takes the place of "{}": give only one of them)", spelling(other), spelling(one)));
    }
}

std::string_view family_of(const EventHead& head, const mixer::Patch& patch) {
    if (head.sound) return head.sound.name();
    if (patch.source != mixer::Source::white && patch.source != mixer::Source::pink) return "";
    if (head.id) return head.id.text();
    return patch.source == mixer::Source::white ? "white" : "pink";
}

}  // namespace

Object EventReader::voice_fields(Node node, const EventHead& head) const {
    Object voice(node, event_form(), context_.faults);
    check_one_verb(voice, head.verb);
    const Uses music = head.verb.key() == Key::music ? use::kMusic : 0;
    if (head.kind == use::kSetClip) context_.check(voice, use::kStartClip | music, music != 0 ? "music" : "a clip");
    if (head.kind == use::kSetTone) context_.check(voice, use::kStartTone | music, "a tone");
    if (head.kind == use::kSetStream) context_.check(voice, use::kStartStream, "a stream");
    if (head.sound) {
        withhold_rivals(voice);
        inherit_sound(voice, head.sound);
    }
    const Uses kind = head.kind == use::kSetClip   ? use::kStartClip
                      : head.kind == use::kSetTone ? use::kStartTone
                                                   : use::kStartStream;
    if (voice.has(Key::align)) rule_out(voice, kReferenceKeys, "an aligned clip takes its timing from its reference");
    constexpr std::string_view kEdited = "an edit chooses its own passages and its tempo";
    if (is_edit(voice)) rule_out(voice, kUneditableKeys, kEdited);
    adopt_defaults(voice, context_.names.bus_facts[bus_of(voice)].defaults, kind, head.sound);
    if (is_edit(voice)) {
        rule_out(voice, kUneditableKeys, kEdited);
        if (!voice.has(Key::fit))
            voice[Key::stretch].refuse(R"(an edit needs a "fit": the time at which the music is to end)");
    }
    check_rivals(voice);
    return voice;
}

mixer::BusId EventReader::bus_of(const Object& voice) const {
    return context_.names.bus(voice[Key::bus]).value_or(voice.has(Key::music) ? kMusicBus : kEffectsBus);
}

std::optional<double> EventReader::fixed_pitch(const Object& voice, Node sound, double shift) const {
    double pitch = 1;
    for (const Entry& factor : {sound_entry(context_, sound, Key::pitch), voice[Key::pitch]}) {
        if (factor.node.is(Kind::list)) return std::nullopt;
        pitch *= read_quantity(context_, factor).value_or(Quantity{1}).value;
    }
    return std::clamp(pitch * shift, limits::kLowestPitch, limits::kHighestPitch);
}

std::shared_ptr<CompiledClip> EventReader::clips_of(const Object& voice, const EventHead& head, bool live) {
    const QueuedCue* queued = turns_.find(voice.node());
    if (queued != nullptr && !queued->turns.empty() && queued->turns.front().compiled)
        return queued->turns.front().compiled;
    return clips_.of(voice, usage_of(voice, head, live));
}

ClipUsage EventReader::usage_of(const Object& voice, const EventHead& head, bool live, const Leeway* leeway) {
    ClipUsage usage{context_.names.bus_facts[bus_of(voice)].speech, fit_slot(voice, head, live || head.live, leeway)};
    if (const Node reference = voice.has(Key::align) ? reference_of(voice, live || head.live) : Node()) {
        const EventHead its_head(reference, context_.sounds);
        usage.reference = clips_of(voice_fields(reference, its_head), its_head, false);
        if (usage.reference->clips->views.empty()) usage.reference.reset();
    }
    if (document_ != nullptr && !voice.has(Key::align)) add_microphones(voice, head, usage);
    if (voice.has(Key::lasting) && voice.has(Key::fade_out))
        usage.pitch = fixed_pitch(voice, head.sound, 1).value_or(1);
    const bool cut = voice.has(Key::from) || voice.has(Key::to) || voice.has(Key::cut) || voice.has(Key::align);
    if (context_.declick > 0 && cut && !voice[Key::envelope].node.is(Kind::object)) {
        const auto lacks = [&](Key fade) { return read_frames(context_, voice[fade]).value_or(0) == 0; };
        usage.bare = {lacks(Key::fade_in) && lacks(Key::crossfade), lacks(Key::fade_out)};
    }
    return usage;
}

void EventReader::warn_of_clips(const Object& voice, const CompiledClip& compiled) const {
    if (compiled.overrun > 0) {
        std::string message = fmt::format(
            R"(this clip ends {:.3f} s after its "fit", even at the fastest tempo that "tempo_range" allows)",
            context_.clock.rate.seconds(compiled.overrun).value);
        // A queue makes room for it, and has a limit of its own.
        turns_.find(voice.node()) != nullptr ? context_.faults.note(voice.node(), std::move(message))
                                             : context_.faults.warning(voice.node(), std::move(message));
    }
    if (compiled.silent)
        context_.faults.warning(voice.node(), R"(this clip is silent, so it cannot be given a "loudness")");
}

void EventReader::check_truncation(const Object& voice, const EventHead& head, const Event& event,
                                   const mixer::Start& start) const {
    const CompiledClip& compiled = *event.compiled;
    if (!compiled.truncation) return;
    double pitch = fixed_pitch(voice, head.sound, compiled.clips->pitch_shift).value_or(limits::kHighestPitch);
    for (mixer::BusId bus = start.bus;; bus = context_.names.bus_facts[bus].parent) {
        if (context_.names.buses[bus].find(Key::pitch)) pitch = limits::kHighestPitch;
        if (bus == mixer::kMaster) break;
    }
    const Frames heard = std::min(start.length, event.live ? kNever : duration_ - event.timing.first.nearest());
    const Node file = head.sound ? voice.node() : head.verb;
    if (!compiled.needs_end && heard <= audio::frames_at_pitch(compiled.frames.value_or(0), pitch))
        return context_.faults.note(file, *compiled.truncation + ", but the part that plays is whole");
    context_.faults.error(file, *compiled.truncation + R"(; copy it again, or give a "to" within what is there)");
}

std::shared_ptr<const mixer::Clip> EventReader::stream_clip(const Object& voice, std::uint32_t tag,
                                                            const Rational& start) {
    // A stream that is cut must not seem to end there, or its fade-out would begin.
    const Frames fade = read_frames(context_, voice[Key::fade_out]).value_or(0);
    const Node id = voice[Key::id].node;
    const std::optional<std::uint32_t> name = id.is(Kind::string) ? context_.names.ids.find(id.text()) : std::nullopt;
    if (scene_ && name && !awaited_ends_) awaited_ends_ = ends_referred_to(context_.names, scene_);
    const bool whole = !scene_ || (name && awaited_ends_->contains(*name));
    Frames most = whole ? kNever : std::max<Frames>(duration_ - start.nearest(), 0) + fade;
    if (const std::optional<Frames> length = read_frames(context_, voice[Key::lasting])) {
        const std::optional<mixer::Envelope> envelope = read_envelope(context_, voice[Key::envelope]);
        const Frames release = envelope ? std::max(envelope->release, context_.clock.rate.milliseconds(2)) : 0;
        most = std::min(most, *length + release + 1);
    }
    return files_.stream(voice, tag, most);
}

void EventReader::read_start_values(const Object& voice, const VoiceTemplate& shared, const EventScope& scope,
                                    const Event& event, mixer::Start& start) const {
    KeyframeReader keys(context_, scope.store);
    if (!event.live && event.timing.count == 1) keys.set_frame(event.timing.first.nearest());
    start.gain = keys.scalar_or(voice[Key::gain], start.gain);
    start.pitch = keys.scalar_or(voice[Key::pitch], start.pitch);
    start.by_azimuth = voice.has(Key::azimuth);
    // Without a named sound, nothing is inherited.
    const VoiceTemplate::Extras* sound = shared.extras.get();
    const Key pan = start.by_azimuth ? Key::azimuth : Key::pan;
    start.pan = voice.inherits(pan) ? sound->pan : keys.scalar_or(voice[pan], start.pan);
    start.hz = voice.inherits(Key::hz) ? sound->hz : keys.scalar_or(voice[Key::hz], start.hz);
    const bool placed_here = !voice.inherits(Key::position) || voice.owns(Key::velocity);
    if (voice.has(Key::position) || voice.has(Key::velocity))
        start.location = placed_here ? read_location(voice, keys, scope.store) : sound->location;
    if (voice.owns(Key::velocity) && !voice.has(Key::position))
        voice[Key::velocity].refuse(R"("velocity" needs a "position")");

    const std::optional<Rational> length = allowed_length(voice, event.compiled.get());
    start.length = length ? length->nearest() : kNever;
    start.crossfade = read_frames(context_, voice[Key::crossfade]).value_or(0);
    start.fade_in = read_frames(context_, voice[Key::fade_in]).value_or(0);
    start.fade_out = read_frames(context_, voice[Key::fade_out]).value_or(0);
    start.music = voice.has(Key::music);
    start.bus = bus_of(voice);
    start.centred = context_.layout.surround() && context_.names.bus_facts[start.bus].speech && !voice.has(pan) &&
                    !voice.has(Key::position);
    if (const Entry id = voice[Key::id]; id.name() && context_.names.is_free(id)) start.name = scope.ids.name_for(id);
    if (voice.has(Key::align) && !voice.has(Key::id))
        start.name = context_.names.ids.find(made_up_id(scope.tag)).value_or(mixer::kUnnamed);
    if (const Entry text = voice[Key::text]; !text.node.is(Kind::number)) static_cast<void>(text.expect(Kind::string));
}

void EventReader::read_start(Node node, const EventHead& head, const EventScope& scope, Event& event) {
    const std::uint64_t errors = context_.faults.error_count();
    const Object voice = voice_fields(node, head);
    static_cast<void>(voice[Key::live].flag());
    const VoiceTemplate& shared = *scope.store.hold(templates_.of(voice, head.sound, bus_of(voice)));
    const bool clip = shared.patch.source == mixer::Source::clip && !voice.has(Key::stream);
    if (clip) {
        event.compiled = clips_of(voice, head, scope.now.has_value());
        warn_of_clips(voice, *event.compiled);
    }
    // With its time at fault, the event is read as one that never happens.
    event.timing = start_timing(voice, head, event.compiled.get(), scope.now).value_or(EventTiming{.count = 0});
    event.family = family_of(head, shared.patch);
    event.seed = voice[Key::seed].seed();

    auto& start = std::get<mixer::Start>(event.actions.emplace_back(mixer::Start{&shared.patch}));
    if (clip) start.clips = scope.store.hold(event.compiled->clips);
    read_start_values(voice, shared, scope, event, start);
    if (clip) check_truncation(voice, head, event, start);
    const bool endless = shared.patch.source != mixer::Source::clip || (clip && event.compiled->frames == kNever);
    if (endless && node.find(Key::fade_out) && start.fade_out > 0 && !voice.has(Key::lasting)) {
        context_.faults.warning(
            voice[Key::fade_out].node,
            R"("fade_out" does nothing to a voice with no end: give it a "for", or a "stop" with a "fade")");
    }
    if (!voice.has(Key::stream)) return;

    const auto stream = stream_clip(voice, scope.tag, event.timing.first);
    if (!stream || context_.faults.error_count() != errors) return;
    const mixer::ClipView whole(stream, {{0, stream->format().frames}}, context_.clock.rate);
    start.clips = scope.store.keep(mixer::ClipSet{{whole}});
}

void EventReader::check_sound(Node sound) {
    if (sound.is(Kind::string)) {
        return context_.faults.error(sound, R"(a sound is an object; write {"file": )" + in_quotes(sound.text()) + '}');
    }
    Object written(sound, event_form(), context_.faults);
    const bool tone = written.has(Key::tone);
    context_.check(written, kind_of_sound(sound), tone ? "a tone" : "a sound with a file");
    if (written.node() && !tone && !written.has(Key::file))
        context_.faults.error(sound, R"(a sound needs a "file" or a "tone")");

    Object voice({}, event_form(), context_.faults);
    inherit_sound(voice, sound);
    if (voice[Key::id].name()) static_cast<void>(context_.names.is_free(voice[Key::id]));
    static_cast<void>(context_.names.bus(voice[Key::bus]));
    for (const Key length : {Key::lasting, Key::fade_in, Key::fade_out}) read_frames(context_, voice[length]);
    check_rivals(voice);
    read_time(context_, voice[Key::fit]);
    if (!voice.has(Key::tone)) clips_.of(voice);
    static_cast<void>(templates_.make(voice, sound));
}

void EventReader::check_defaults(const Entry& defaults) {
    if (!defaults) return;
    Object fields(defaults, "a bus's defaults");
    if (context_.integer) fields.check_integer();
    check_rivals(fields);
    if (fields.has(Key::pan) && fields.has(Key::position))
        fields[Key::position].refuse(R"("position" takes the place of "pan": give only one of them)");
    clips_.check(fields);
    read_time(context_, fields[Key::fit]);
    Store store;
    const KeyframeReader keys(context_, store);
    for (const Key key : {Key::gain, Key::pan, Key::azimuth, Key::pitch, Key::hz})
        static_cast<void>(keys.scalar(fields[key]));
    for (const Key length : {Key::lasting, Key::fade_in, Key::fade_out}) read_frames(context_, fields[length]);
    read_location(fields, keys, store);
    static_cast<void>(templates_.make(fields, {}));
}

std::optional<ClipPiece> EventReader::piece_of(Node start) {
    const EventHead head(start, context_.sounds);
    const QueuedCue* queued = turns_.find(start);
    if (head.kind != use::kSetClip || head.live || (queued != nullptr && queued->turns.size() != 1))
        return std::nullopt;
    const Object voice = voice_fields(start, head);
    const bool cut = voice.has(Key::from) || voice.has(Key::to) || voice.has(Key::lasting);
    const bool faded = voice[Key::envelope].node.is(Kind::object);
    const std::optional<double> pitch = fixed_pitch(voice, head.sound, 1);
    if (!cut || faded || !pitch) return std::nullopt;
    const std::shared_ptr<CompiledClip> compiled = clips_of(voice, head, false);
    if (!compiled->source || !compiled->frames) return std::nullopt;
    return ClipPiece{*compiled->source, *compiled->frames, *pitch * compiled->clips->pitch_shift, compiled->tempo};
}

const mixer::ClipSet* EventReader::joined_clips(Node start, mixer::Edges joined, Store& store) {
    const EventHead head(start, context_.sounds);
    const Object voice = voice_fields(start, head);
    ClipUsage usage = usage_of(voice, head, false);
    usage.bare = {usage.bare.in && !joined.in, usage.bare.out && !joined.out};
    usage.carried_on = joined.out;
    return store.hold(clips_.of(voice, usage)->clips);
}

void EventReader::replace_effects(Node start, Node effects, Store& store, mixer::SetClips& set) {
    const EventHead head(start, context_.sounds);
    if (head.kind != use::kSetClip) return;
    Object voice = voice_fields(start, head);
    ClipUsage usage = usage_of(voice, head, false);
    // Played backward, a tail counts toward the fit, and new effects have another.
    if (usage.fit && voice[Key::reverse].flag() == true) {
        usage.tempo = clips_.of(voice, usage)->tempo;
        usage.fit.reset();
    }
    usage.replaces = true;
    voice.replace(effects);
    if (!usage.fit) voice.drop(Key::sync);
    set.clips = store.hold(clips_.of(voice, usage)->clips);
}

}  // namespace mixdown::scene
