// From one event's object to its actions, for the loader and for control events alike.
#pragma once

#include <map>
#include <set>
#include "scene/compile/clip_compiler.h"
#include "scene/compile/turns.h"
#include "scene/compile/voice_templates.h"
#include "scene/time/event_timing.h"

namespace mixdown::scene {

/// Who knows the voices' ids.
class VoiceIds {
public:
    struct Member {
        mixer::VoiceName name = 0;
        Uses kinds = 0;  ///< As in Id.
    };

    explicit VoiceIds(const Names& names) : names_(names) {}
    virtual ~VoiceIds() = default;

    [[nodiscard]] virtual std::optional<Member> find(std::string_view id) const;
    /// The name that a start with `id`, a string that no bus has, is to take.
    virtual mixer::VoiceName name_for(const Entry& id);
    virtual void offer_to(NearMiss& near) const { names_.ids.offer_to(near); }

private:
    const Names& names_;
};

/// Where an event stands.
struct EventScope {
    std::uint32_t tag = 0;
    VoiceIds& ids;
    Store& store;
    std::optional<Frame> now;  ///< For a control event.
};

struct Event {
    EventTiming timing;  ///< A start's has been moved by its `sync`.
    std::vector<mixer::Action> actions;
    bool live = false;  ///< It is a control event, or the record of one.

    // For a start, which is left without a family and a key.
    std::string_view family;  ///< Empty if it needs none.
    std::optional<std::uint64_t> seed;
    std::shared_ptr<CompiledClip> compiled;
};

struct ClipPiece {
    CompiledClip::Source source;
    Frames frames = 0;  ///< On the timeline, at pitch 1.
    double pitch = 1;
    double tempo = 1;
};

class EventReader {
public:
    /// Without the `document` of a scene, no clip can be aligned.
    EventReader(const Context& context, Files& files, const Document* document = nullptr)
        : context_(context), files_(files), document_(document), clips_(context, files), templates_(context) {}

    /// Streams are not read beyond the duration, unless a time in `scene` needs their ends.
    void set_duration(Frames duration, Node scene) {
        duration_ = duration;
        scene_ = scene;
    }

    /// False if the event, or anything that it depends on, is at fault. `event` is passed in for its memory's sake.
    bool read(Node node, const EventScope& scope, Event& event);

    /// Where the voice that `node` starts begins, or ends.
    Anchor start_of(Node node);
    Anchor end_of(Node node, std::uint32_t tag);
    /// The same for all the voices on a bus and its children.
    Anchor edge_of_bus(mixer::BusId bus, bool end);
    VoiceMoments moments_of(Node node);

    // For a queue. These mute their faults.
    [[nodiscard]] Turns& turns() { return turns_; }
    /// As the event has it.
    EventTiming written_timing(Node node);
    [[nodiscard]] bool syncs(Node node) const;
    struct Extent {
        Frames lead = 0;  ///< What plays before its sync point.
        Anchor length;
        std::shared_ptr<CompiledClip> compiled;
    };
    Extent extent_of(Node node, std::uint32_t tag, const Leeway& leeway);

    /// Nothing unless the event `start` plays a part of one file, once and at a steady speed.
    std::optional<ClipPiece> piece_of(Node start);
    /// Its clips, with no fade of mixdown's own at the `joined` edges.
    const mixer::ClipSet* joined_clips(Node start, mixer::Edges joined, Store& store);

    /// Fills `set` in with the clips that the event `start` would have with `effects`. A tone or a stream has none.
    void replace_effects(Node start, Node effects, Store& store, mixer::SetClips& set);

    /// Reports the faults of a named sound, whether or not anything plays it.
    void check_sound(Node sound);
    /// Whether any clip starts inside its file with no fade of its own.
    [[nodiscard]] bool has_later_pieces() const { return clips_.has_later_pieces(); }
    [[nodiscard]] const auto& levelled() const { return clips_.levelled(); }
    [[nodiscard]] bool has_prepared_clips() const { return clips_.has_prepared(); }

    /// Has each later event look whether its files have changed.
    void follow_files() { clips_.follow_files(); }

    /// The same for the `defaults` of a bus.
    void check_defaults(const Entry& defaults);

    /// For when a name comes to stand for another sound.
    void forget();

private:
    /// The checked fields of a start, with its sound's and its bus's defaults.
    [[nodiscard]] Object voice_fields(Node node, const EventHead& head) const;
    void check_one_verb(Object& event, Node first) const;
    [[nodiscard]] mixer::BusId bus_of(const Object& voice) const;
    /// The event's times the sound's, times `shift`. Nothing if either has keys.
    [[nodiscard]] std::optional<double> fixed_pitch(const Object& voice, Node sound, double shift) const;
    /// Without a `leeway`, these take that of the voice's first turn, if it is queued.
    [[nodiscard]] std::optional<audio::FitSlot> fit_slot(const Object& voice, const EventHead& head, bool live,
                                                         const Leeway* leeway) const;
    ClipUsage usage_of(const Object& voice, const EventHead& head, bool live, const Leeway* leeway = nullptr);
    /// A text that is equal for the tracks that start together under one automix, and empty for any other voice.
    [[nodiscard]] std::string take_of(const Object& voice) const;
    void find_takes();
    /// Fills in the `followers`, `leads_speech` and `microphones`.
    void add_microphones(const Object& voice, const EventHead& head, ClipUsage& usage);
    std::shared_ptr<CompiledClip> clips_of(const Object& voice, const EventHead& head, bool live);
    /// The event of the clip that the voice is aligned to. None, with a fault, if that cannot serve.
    [[nodiscard]] Node reference_of(const Object& voice, bool live) const;
    /// How long the voice may last. It is known unless it has neither a `for` nor a reference that has one.
    [[nodiscard]] std::optional<Rational> allowed_length(const Object& voice, const CompiledClip* compiled) const;
    Anchor length_of(const Object& voice, const EventHead& head, const CompiledClip* compiled, std::uint32_t tag,
                     const Rational& start);
    void warn_of_clips(const Object& voice, const CompiledClip& compiled) const;
    /// Refuses a voice that would play the missing end of a truncated file.
    void check_truncation(const Object& voice, const EventHead& head, const Event& event,
                          const mixer::Start& start) const;
    /// The voice's timing, as `sync`, `align` or a queue has moved it; for a queue, that of its first turn. `compiled`
    /// may be null.
    std::optional<EventTiming> start_timing(const Object& voice, const EventHead& head, const CompiledClip* compiled,
                                            std::optional<Frame> now);
    [[nodiscard]] std::optional<Frames> sync_lead(const Object& voice, const EventHead& head,
                                                  const CompiledClip* compiled) const;
    std::shared_ptr<const mixer::Clip> stream_clip(const Object& voice, std::uint32_t tag, const Rational& start);

    void read_start(Node node, const EventHead& head, const EventScope& scope, Event& event);
    void read_start_values(const Object& voice, const VoiceTemplate& shared, const EventScope& scope,
                           const Event& event, mixer::Start& start) const;
    void read_command(Node node, const EventHead& head, const EventScope& scope, Event& event) const;

    const Context& context_;
    Files& files_;
    const Document* document_;
    mutable Turns turns_;  ///< A reading notes in it what it waits for.
    ClipCompiler clips_;
    VoiceTemplates templates_;
    Frames duration_ = kNever;
    Node scene_;
    std::optional<std::map<std::string, std::vector<Node>>> takes_;  ///< The events, by take_of().
    std::optional<std::set<std::uint32_t>> awaited_ends_;            ///< The ids whose ends those times refer to.
};

}  // namespace mixdown::scene
