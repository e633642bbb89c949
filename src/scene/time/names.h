// Everything that a scene gives a name to.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/rational.h"
#include "mixer/commands.h"
#include "scene/format/object.h"
#include "scene/time/name_table.h"

namespace mixdown::scene {

/// A place on the timeline that times can refer to: a marker, or the start or end of an id or a shot.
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
    };

    Rational frames;
    State state = State::unknown;
};

struct AnchorName {
    enum class Of : std::uint8_t { marker, start, end, scene_end, shot_start, shot_end };
    Of of = Of::marker;
    std::uint32_t number = 0;  ///< Among the markers, the ids or the shots.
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
    Sounds sounds;
    NameTable<> families;  ///< By FamilyId.

    [[nodiscard]] const Anchor& anchor(AnchorName name) const;
    Anchor& anchor(AnchorName name);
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

struct TimeBase;

/// Finds the names that `scene`, the root of `document`, defines. Anchors are left unknown.
Names collect_names(const Document& document, const Object& scene, const TimeBase& clock);

}  // namespace mixdown::scene
