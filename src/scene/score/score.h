// A checked scene, compiled to all that a Mixer and its driver need.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "audio/ffmpeg/picture.h"
#include "audio/library/library.h"
#include "base/fault.h"
#include "base/paths.h"
#include "base/rational.h"
#include "mastering/mastering.h"
#include "mixer/commands.h"
#include "scene/compose/sources.h"
#include "scene/score/cue_notes.h"
#include "scene/score/delivery.h"

namespace mixdown::mixer {
struct Overflow;
}

namespace mixdown::scene {

/// What it takes to show a frame in the scene's own kind of time.
struct Ruler {
    std::optional<Rational> fps;
    std::optional<Frames> start_timecode;  ///< Output frames from midnight to the timeline's 0.
    std::int64_t start_video_frame = 0;    ///< The same, in video frames.
    bool drop_frame = false;
    std::optional<double> bpm;
    int beats_per_bar = 4;
};

struct Marker {
    std::string name;
    Frame at = 0;
};

struct BusInfo {
    std::string name;
    bool in_use = false;                   ///< The scene declares it, or plays on it.
    mixer::BusId parent = mixer::kMaster;  ///< As it is set up.
};

struct StreamInfo {
    std::string source;
    std::string id;
    audio::StreamCounters counters;  ///< Zeros unless the loader itself has read the stream.
    Path path;                       ///< From the working folder; empty for standard input.
    std::uint32_t tag = 0;
};

/// What the event behind a command's tag starts.
struct VoiceLabel {
    std::string id;      ///< Empty if it has none.
    std::string source;  ///< The sound's name, the path as written, or the wave.
    std::string text;    ///< Its caption.
};

/// A setting as it was written, in one spelling: its key, and its value.
using WrittenFields = std::vector<std::pair<std::string, std::string>>;

/// Whether an event's key says what it does, as "play" and "stop" do.
bool names_a_verb(std::string_view key);

/// A named sound, a bus, or the settings of the master, the listener or the scene.
struct WrittenObject {
    std::string kind;  ///< "sound", "bus" or "settings".
    std::string name;
    WrittenFields fields;
};

struct ScoreData;

/// Immutable once loaded. It owns all that its commands point to.
class Score {
public:
    explicit Score(std::unique_ptr<const ScoreData> data);
    ~Score();

    mixer::Setup setup;
    std::uint64_t seed = 0;
    std::optional<Frames> duration;
    mastering::MasteringSettings mastering;  ///< With no gain yet. It holds the number of channels.
    std::optional<double> loudness;          ///< In LUFS.
    bool loudness_is_of_dialog = false;
    SceneSpot loudness_spot;
    std::optional<audio::VideoFacts> video;  ///< The one that the scene names, unless the caller has given a picture.

    std::vector<BusInfo> buses;  ///< By BusId: master, music, effects, dialog, then the rest by name.
    Ruler ruler;
    std::vector<Marker> markers;                              ///< In order of time.
    std::vector<std::shared_ptr<const audio::Input>> inputs;  ///< Each file once, in the order of opening.
    std::vector<SourceFile> sources;                          ///< The included scenes and the tables.
    std::vector<StreamInfo> streams;
    DeliverySettings delivery;
    std::unordered_map<std::uint32_t, CueNotes> notes;         ///< By tag, for those that have any.
    std::map<std::pair<std::uint32_t, Frame>, Frames> delays;  ///< By tag and start, for those that a queue holds back.
    /// Each file whose speech is given a `loudness`, with the warning that is due if it proves to have none.
    std::vector<std::pair<std::shared_ptr<const audio::Analysis>, Fault>> levelled;
    std::vector<Fault> messages;  ///< Misses, warnings and notes.

    /// The buses' and the listener's set-up, then the events, repeats unrolled as they fall due.
    /// Each call gives a reader of its own, which must not outlive the Score.
    [[nodiscard]] std::unique_ptr<mixer::CommandSource> commands() const;

    /// While the result exists, that many threads make the prepared clips that `range` plays, ahead of their turns.
    [[nodiscard]] std::shared_ptr<void> prepare_ahead(FrameRange range, int threads) const;

    /// Visits each command once, however often it repeats, unprepared and in no set order.
    void for_each_action(FunctionRef<void(const mixer::Action&, std::int64_t times)> visit) const;

    /// A place on the timeline, as `at` would read it; for --from and --to. Throws InputError.
    [[nodiscard]] Frame place(const std::string& time) const;

    /// By the parents that the buses have at the start.
    [[nodiscard]] bool lies_within(mixer::BusId bus, mixer::BusId root) const {
        return mixer::lies_within(bus, root, [&](mixer::BusId child) { return buses[child].parent; });
    }

    [[nodiscard]] VoiceLabel label(std::uint32_t tag) const;
    /// For telling what has changed between two scenes.
    [[nodiscard]] std::uint32_t event_count() const;
    [[nodiscard]] WrittenFields written_event(std::uint32_t tag) const;
    [[nodiscard]] std::vector<WrittenObject> written_objects() const;
    [[nodiscard]] std::string describe(const mixer::Overflow& overflow) const;
    /// A fault that points at the event behind `tag`, for what only a run of the mixer shows.
    [[nodiscard]] Fault fault_at(std::uint32_t tag, std::string message) const;

private:
    friend class ControlCompiler;
    std::unique_ptr<const ScoreData> data_;
};

}  // namespace mixdown::scene
