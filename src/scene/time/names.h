// Everything that a scene gives a name to.
#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/rational.h"
#include "mixer/commands.h"
#include "scene/format/object.h"
#include "scene/time/name_table.h"

namespace mixdown::scene {

/// A place on the timeline that times can refer to: a marker, or the start or end of an id, a shot or a bus.
struct Anchor {
    enum class State : std::uint8_t {
        unknown,
        pending,  ///< It is being worked out.
        known,
        faulty,  ///< For a reason that is reported where it is defined.
        // These are faults only of a time that refers to the anchor.
        not_one_start,
        endless,
        moving_pitch,
        uneven_files,
        automatic,  ///< The scene's end, where it has no duration.
        no_voices,
        no_clip,
    };

    Rational frames;
    State state = State::unknown;
};

struct AnchorName {
    enum class Of : std::uint8_t { marker, start, end, scene_end, shot_start, shot_end, bus_start, bus_end, moments };
    Of of = Of::marker;
    std::uint32_t number = 0;  ///< Among the markers, the ids, the shots or the buses.
};

struct NamedPlace {
    Node node;
    Anchor anchor;
};

struct Shot {
    NamedPlace start;
    NamedPlace end;
};

struct Id {
    Anchor start;
    Anchor end;
    std::uint32_t event = 0;   ///< The one that starts it, if there is just one.
    std::uint32_t starts = 0;  ///< Recorded control events do not count.
    Uses kinds = 0;            ///< Those of use::kSetVoice that it ever stands for.
};

/// What it takes to place the moments of a voice's file: ID@time.
struct VoiceMoments {
    Anchor start;
    std::shared_ptr<const mixer::ClipSet> clips;
    double pitch = 1;
};

/// A clip that is aligned to another.
struct Follower {
    std::uint32_t event = 0;
    mixer::VoiceName name = 0;  ///< It has one even with no id, so that what stops the other can stop it too.
};

/// For an aligned clip that has none.
inline std::string made_up_id(std::uint32_t event) { return '\n' + std::to_string(event); }

/// An effect that has an id.
struct NamedEffect {
    mixer::BusId bus = 0;
    std::size_t type = 0;  ///< Its index in effects::EffectSettings.
};

/// What follows from the buses' parents, as they are set up.
struct BusFacts {
    mixer::BusId parent = mixer::kMaster;
    bool speech = false;         ///< It is `dialog`, or lies within it.
    std::vector<Node> defaults;  ///< Members of its own `defaults` and of its parents', the nearest for each key.
    std::optional<mixer::BusId> queue;    ///< The outermost bus with a `queue` that it lies within.
    std::optional<mixer::BusId> automix;  ///< The outermost of its parents that has an `automix`.
    Anchor start;
    Anchor end;
};

/// The objects of named sounds.
using Sounds = NameTable<Node>;

inline constexpr mixer::BusId kMusicBus = 1;
inline constexpr mixer::BusId kEffectsBus = 2;
inline constexpr mixer::BusId kDialogBus = 3;
inline constexpr std::string_view kListenerName = "listener";

struct Names {
    NameTable<Node> buses;  ///< By BusId, with the object that sets each up, if any.
    std::vector<BusFacts> bus_facts;
    NameTable<NamedEffect> effects;  ///< By EffectName.
    NameTable<NamedPlace> markers;
    NameTable<Shot> shots;
    bool has_shots = false;  ///< It has the key, if only with none in it.
    NamedPlace scene_end;    ///< With the node of the duration.
    /// The length of the longest marker, shot or id that has a sign between spaces in it, as a sum has; else 0.
    std::size_t longest_like_a_sum = 0;
    NameTable<Id> ids;  ///< By VoiceName.
    /// By VoiceName. An entry appears when a time first asks for it.
    mutable std::unordered_map<mixer::VoiceName, VoiceMoments> moments;
    std::unordered_map<mixer::VoiceName, std::vector<Follower>> followers;  ///< By the id that they are aligned to.
    std::list<std::string> made_up_ids;
    Sounds sounds;
    NameTable<> families;  ///< By FamilyId.

    [[nodiscard]] const Anchor& anchor(AnchorName name) const;
    Anchor& anchor(AnchorName name);
    /// As a time would write it.
    [[nodiscard]] std::string text_of(AnchorName name) const;
    /// By the parents that the buses are set up with.
    [[nodiscard]] bool lies_within(mixer::BusId bus, mixer::BusId root) const {
        return mixer::lies_within(bus, root, [&](mixer::BusId child) { return bus_facts[child].parent; });
    }
    /// False, with a fault, if a bus, an effect or the listener has the name that `id` gives.
    [[nodiscard]] bool is_free(const Entry& id) const;
    /// The bus that `name` names. Any other name is a fault.
    [[nodiscard]] std::optional<mixer::BusId> bus(const Entry& name) const;
    [[nodiscard]] std::string no_such_bus(std::string_view name) const;
};

/// What can be told of an event at a glance, before any check.
struct EventHead {
    EventHead(Node event, const Sounds& sounds);

    Node verb;      ///< The first, if it has any.
    Node sound;     ///< The named sound that it starts.
    Node id;        ///< Of the voice that it starts, if that is a string.
    Uses kind = 0;  ///< One of use::kSetVoice if it starts a voice, else 0.
    bool live = false;
};

/// The bus that a start plays on. Faults are left to its reader.
mixer::BusId bus_of_start(const Names& names, Node event, const EventHead& head);

struct TimeBase;

/// Finds the names that `scene`, the root of `document`, defines. Anchors are left unknown.
Names collect_names(const Document& document, const Object& scene, const TimeBase& clock);

}  // namespace mixdown::scene
