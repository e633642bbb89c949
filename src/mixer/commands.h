// Frame-stamped commands: the only way to change a Mixer.
//
// The sender checks ranges and resolves names. Commands point to immutable data (patches, clips, keys, lists) that
// must stay alive while the mixer uses it: either it outlives the mixer, or Command::keep owns it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "base/layout.h"
#include "base/random.h"
#include "dsp/level_duck.h"
#include "effects/chain.h"
#include "mixer/patch.h"

namespace mixdown::mixer {

/// A voice's id, below Setup::names. It stands for the voice that was last started with it.
using VoiceName = std::uint32_t;
inline constexpr VoiceName kUnnamed = ~VoiceName{0};

/// Starts that share a count of triggers and a voice cap, below Setup::families: a named sound's, else those of one
/// id, else those of one wave. A start that draws nothing and has no cap needs none.
using FamilyId = std::uint32_t;
inline constexpr FamilyId kNoFamily = ~FamilyId{0};

enum class Arithmetic : std::uint8_t { floating, int16 };

/// Whether `bus` is `root` or one of its children, however far down. The parents must be free of cycles.
template <typename ParentOf>
constexpr bool lies_within(BusId bus, BusId root, const ParentOf& parent_of) {
    while (bus != root && bus != kMaster) bus = parent_of(bus);
    return bus == root;
}

/// All that is fixed for a Mixer's life. Every bus starts as a plain child of the master.
struct Setup {
    SampleRate rate;
    Arithmetic arithmetic = Arithmetic::floating;
    Layout layout;          ///< Never mono: see Layout::mixed().
    std::size_t buses = 1;  ///< The master included.
    std::size_t names = 0;
    std::size_t families = 0;
    double units_per_metre = 1;
    Frames declick = 0;  ///< The fade at an edge that a scene has cut into a voice.
    Frame end = kNever;  ///< Where the scene cuts off what is still playing.
    /// Unless it is 0, tiles end on its multiples and wherever the scene makes them, and nowhere else. A convolution
    /// then has its input this far ahead.
    Frames lookahead = 0;
    std::vector<BusId> automixed;  ///< The buses that share one gain among their children.
};

/// Where a voice is, and how it moves.
struct Location {
    VectorValue position;
    std::optional<dsp::Vector> velocity;  ///< In units a second. Without it, Doppler comes from the position's motion.
};

struct Start {
    const Patch* patch = nullptr;
    const ClipSet* clips = nullptr;  ///< Null for a tone.
    dsp::ControlValue gain{1};
    dsp::ControlValue pan{0};  ///< In degrees, if it is `by_azimuth`.
    dsp::ControlValue pitch{1};
    dsp::ControlValue hz{440};
    const Location* location = nullptr;
    Frames length = kNever;  ///< The scene's `for`.
    Frames crossfade = 0;    ///< For music.
    Frames fade_in = 0;
    Frames fade_out = 0;
    /// The seed with the family's name, to which the mixer adds the trigger's number, unless `pinned`.
    RandomKey key;
    FamilyId family = kNoFamily;
    VoiceName name = kUnnamed;
    BusId bus = kMaster;
    bool music = false;  ///< It takes over from the last music voice.
    bool pinned = false;
    bool by_azimuth = false;
    bool centred = false;  ///< If it is mono, it plays from C until it is placed.

    [[nodiscard]] std::uint32_t files() const { return clips != nullptr ? clips->files() : 0; }
};

/// Which of its `files` a start that is pinned to `key` plays.
std::uint32_t pinned_file(RandomKey key, std::uint32_t files);

struct CommandTarget {
    enum class Kind : std::uint8_t { voice, bus, listener };
    Kind kind = Kind::bus;
    std::uint32_t index = 0;

    static constexpr CommandTarget voice(VoiceName name) { return {Kind::voice, name}; }
    static constexpr CommandTarget bus(BusId id) { return {Kind::bus, id}; }
    static constexpr CommandTarget listener() { return {Kind::listener, 0}; }
};

/// How a constant is reached. Keys ignore it.
struct Glide {
    /// Unset: 10 ms, or 30 ms for a filter, or at once on a bus that no voice has reached yet, and on
    /// the listener before the first voice.
    std::optional<Frames> over;
    dsp::Shape shape = dsp::Shape::linear;
};

/// A voice has gain, pan, azimuth, pitch and hz. A bus has gain, pitch, `audible` (0 mutes, 1 does not), the gain of
/// its feed to the LFE, and the two cutoffs, which dsp::open_cutoff() turns off.
enum class ScalarControl : std::uint8_t { gain, pan, azimuth, pitch, hz, audible, lfe, lowpass, highpass };
inline constexpr auto kControls = static_cast<std::size_t>(ScalarControl::highpass) + 1;

struct SetValue {
    CommandTarget target;
    ScalarControl control = ScalarControl::gain;
    dsp::ControlValue value;
    Glide glide;
};

/// A voice has a position and a velocity (a constant, taken at once); the listener has the rest.
enum class VectorControl : std::uint8_t { position, velocity, right, up };

struct SetVector {
    CommandTarget target;
    VectorControl control = VectorControl::position;
    VectorValue value;
    Glide glide;
};

struct SetEnvelope {
    VoiceName voice = 0;
    std::optional<Envelope> envelope;
};

struct SetResampler {
    VoiceName voice = 0;
    Resampler resampler = Resampler::sinc;
};

/// A voice's effects change: it carries on from the same place in the same cut of another clip.
struct SetClips {
    VoiceName voice = 0;
    const ClipSet* clips = nullptr;  ///< As many as its start had, in the same order. Null changes nothing.
};

/// The sender keeps parents and sends free of cycles.
struct SetParent {
    BusId bus = 0;
    BusId parent = kMaster;
};

/// Replaces all of a bus's sends.
struct SetSends {
    BusId bus = 0;
    const std::vector<Send>* sends = nullptr;  ///< At most one to each bus.
    std::optional<Frames> over;                ///< Unset: as long as any other change of routes.
};

/// The number of an effect's id.
using EffectName = std::uint32_t;

/// A bus's effects, with what steers them.
struct EffectPlan {
    static constexpr std::size_t kMostMoving = 128;
    static constexpr std::size_t kMostKeyBuses = 8;

    struct MovingValue {
        dsp::ControlValue first;
        EffectName effect = kUnnamed;
    };

    effects::EffectList list;
    std::vector<effects::MovingParameter> moving;
    std::vector<MovingValue> values;  ///< One for each of those.
    std::vector<BusId> key_buses;     ///< By KeyInput index.
};

class BusEffects;

struct SetEffects {
    BusId bus = 0;
    const EffectPlan* plan = nullptr;
    BusEffects* state = nullptr;  ///< Filled in by prepare().
};

/// Moves a parameter of one of the bus's present effects.
struct SetEffectValue {
    BusId bus = 0;
    EffectName effect = 0;
    std::string_view parameter;
    dsp::ControlValue value;
    Glide glide;
};

struct ActivityDuckSettings {
    Decibels depth{9};
    Frames attack = 0;
    Frames release = 0;
    Frames hold = 0;
    Frames lookahead = 0;
    /// With one, a clip that has levels counts only where its level is above it.
    std::optional<Decibels> threshold;
    bool operator==(const ActivityDuckSettings&) const = default;
};

struct DuckSettings {
    BusId by = 0;
    std::variant<ActivityDuckSettings, dsp::LevelDuckSettings> mode;
    [[nodiscard]] bool follows_words() const {
        const auto* activity = std::get_if<ActivityDuckSettings>(&mode);
        return activity != nullptr && activity->threshold;
    }

    bool operator==(const DuckSettings&) const = default;
};

class Ducking;

/// Replaces all of a bus's ducks.
struct SetDucks {
    BusId bus = 0;
    const std::vector<DuckSettings>* list = nullptr;
    Ducking* ducking = nullptr;  ///< Filled in by prepare().
};

/// A voice will start on `bus` in `lead` frames. It reaches the activity ducks whose lookahead is `lead`.
struct Announce {
    BusId bus = 0;
    Frames lead = 0;
    const ClipSet* clips = nullptr;  ///< The voice's.
    double pitch = 1;                ///< About what it will start with.
};

/// These three take a voice, or a bus for every voice on it and on its children.
struct Stop {
    CommandTarget target;
    Frames fade = 0;
    bool cut_tails = false;
};

struct Pause {
    CommandTarget target;
};

struct Resume {
    CommandTarget target;
};

/// A clip that is read as it plays has no more to give: its voices end at once, as if their clips had run out.
struct RunOut {
    const Clip* clip = nullptr;
};

using Action = std::variant<Start, SetValue, SetVector, SetEnvelope, SetResampler, SetClips, SetParent, SetSends,
                            SetEffects, SetEffectValue, SetDucks, Announce, Stop, Pause, Resume, RunOut>;

/// Those that the action gives a voice, or null.
const ClipSet* clips_of(const Action& action);

/// Owns what a command points to. The mixer never frees one: when it is done with it, it hands it back in a Tile.
using KeepAlive = std::shared_ptr<const void>;

struct Command {
    Action action;
    std::uint32_t tag = 0;  ///< The sender's own. Notices about a voice carry its start's.
    KeepAlive keep;
};

/// Gives SetEffects and SetDucks fresh state, owned by `command.keep`, and leaves other commands as they are.
/// It allocates, so the control side calls it, on every command that it is about to send.
void prepare(Command& command, const Setup& setup);

/// Commands in order of time. The mixer calls it from whichever thread plans.
class CommandSource {
public:
    virtual ~CommandSource() = default;

    /// When the next command is due, or kNever. If that has passed, the command is applied at once. At the very start
    /// it may be negative: the mixer then runs silently from there up to frame 0.
    virtual Frame next_frame() = 0;
    /// The next command, prepared. `now` is the frame on which it is being applied.
    virtual Command take(Frame now) = 0;
};

}  // namespace mixdown::mixer
