// From a voice's files, cut and preparation to its clips.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "audio/prepare/preparation.h"
#include "scene/compile/cache.h"
#include "scene/compile/clip_fields.h"
#include "scene/compile/files.h"
#include "scene/score/cue_notes.h"

namespace mixdown::scene {

using Inputs = std::vector<std::shared_ptr<const audio::Input>>;

/// One of the recordings of a room.
struct Microphone {
    std::shared_ptr<const audio::Input> input;
    bool aligned = false;  ///< Otherwise it keeps the time of the clip that others are aligned to.
};

/// A sound's clips, with what only the loader needs to know of them.
struct CompiledClip {
    std::shared_ptr<mixer::ClipSet> clips = std::make_shared<mixer::ClipSet>();  ///< With no view if there was a fault.
    /// At pitch 1, without a tail: kNever for a loop, and nothing if the files differ in it.
    std::optional<Frames> frames;
    double sync = 0;  ///< The output frames that play before the sync point, at pitch 1.
    double tempo = 1;
    std::optional<Frames> fitted;  ///< Its length on the timeline, where `fit` has set that.
    Frames overrun = 0;            ///< By how much it misses its `fit`.
    bool silent = false;           ///< So it cannot have its `loudness`.
    /// The message for a truncated file whose missing end follows what it plays, and whether it needs that at once.
    std::optional<std::string> truncation;
    bool needs_end = false;
    /// What it plays, unless it has several files or a loop.
    struct Source {
        std::size_t file = 0;  ///< A hash of its path, however that is spelled, and of what is taken from it.
        SampleRate rate;
        mixer::Cut cut;
    };
    std::optional<Source> source;
    Inputs inputs;
    std::vector<Microphone> microphones;  ///< Those of its ClipUsage.
    CueNotes notes;
    std::shared_ptr<const CompiledClip> reference;  ///< It is kept, since the cache knows this one by its address.
    bool speaks_to_end = false;                     ///< It is dialog that has no `to`.
    Frames late_by = 0;                             ///< For an aligned clip: how long after its reference it starts.
};

/// What a voice's clips depend on beyond its own fields.
struct ClipUsage {
    bool speech = false;                ///< It plays on `dialog`, or on one of its children.
    std::optional<audio::FitSlot> fit;  ///< Its pitch leaves out that of the voice's effects.
    double pitch = 1;             ///< Likewise; 1 if it has keys. It is needed only beside a `for` and a `fade_out`.
    bool replaces = false;        ///< The clips are for a `set` of a playing voice's effects...
    std::optional<double> tempo;  ///< ...which may have to keep the tempo that the voice has.
    mixer::Edges bare;            ///< Those that have no fade or envelope, and do not join another piece of the file.
    bool leads_speech = false;    ///< A clip on `dialog` is aligned to it.
    bool carried_on = false;      ///< Another piece of the file follows it.
    std::shared_ptr<const CompiledClip> reference;  ///< The clip that it is aligned to.
    Inputs followers;                               ///< The files of those that are aligned to it.
    /// The files that may hear each other's talkers, its own among them: dialog that is aligned, or under one automix.
    std::vector<Microphone> microphones;
};

class ClipCompiler {
public:
    ClipCompiler(const Context& context, Files& files) : context_(context), files_(files) {}

    /// For an event that plays a file, or for one that has inherited a named sound's.
    std::shared_ptr<CompiledClip> of(const Object& voice, const ClipUsage& usage = {});

    /// The file that the voice plays. Null if it has several, or if there is a fault.
    std::shared_ptr<const audio::Input> input_of(const Object& voice, bool speech);
    /// Reports what faults it can find in a voice's fields without a file.
    void check(const Object& voice);

    void forget() { cache_.clear(); }
    void follow_files() { follows_files_ = true; }
    [[nodiscard]] bool has_later_pieces() const { return has_later_pieces_; }
    [[nodiscard]] const auto& levelled() const { return levelled_; }
    [[nodiscard]] bool has_prepared() const { return has_prepared_; }

private:
    std::shared_ptr<const std::vector<TimedRow>> transcript_of(const Entry& name, const audio::Input& input);
    void note_levelled(const Object& voice, const audio::Input& input);

    /// How a voice reaches the listener from the front.
    struct Hearing {
        Layout layout;                 ///< That its clip is in.
        audio::LoudnessTarget target;  ///< But for its level.
    };

    [[nodiscard]] Hearing hearing_of(const Object& voice) const;
    std::shared_ptr<CompiledClip> make(const Object& voice, const ClipUsage& usage, const Hearing& hearing);
    /// Null if there is a fault. It mends a line's dead or inverted side.
    std::shared_ptr<const audio::Input> open(const Entry& name, audio::Selection selection, bool speech);
    /// Adds to `compiled` what the voice's effects say of its pitch.
    audio::Preparation read_preparation(const Object& voice, const ClipFields& fields, const ClipUsage& usage,
                                        const audio::Input& input, CompiledClip& compiled) const;
    // In clip_splices.cpp. Each sets the part that plays, and the splices.
    void choose_part(const Object& voice, const ClipFields& fields, const ClipUsage& usage, const audio::Input& input,
                     audio::Preparation& asked) const;
    void edit_music(const Object& voice, const audio::Input& input, audio::Preparation& asked) const;
    void follow(const Object& voice, const CompiledClip& reference, const audio::Input& input,
                audio::Preparation& asked, CompiledClip& compiled) const;
    [[nodiscard]] std::vector<audio::Neighbour> neighbours_of(const audio::Input& input, const ClipUsage& usage) const;
    void add_file(const Object& voice, const audio::Input& input, audio::Preparation asked, CompiledClip& compiled);

    const Context& context_;
    Files& files_;
    Cache<CompiledClip> cache_;
    Cache<const std::vector<TimedRow>> transcripts_;
    std::string key_;
    std::vector<std::pair<std::shared_ptr<const audio::Analysis>, Fault>> levelled_;
    std::set<const audio::Analysis*> known_levelled_;
    bool follows_files_ = false;
    bool has_prepared_ = false;
    bool has_later_pieces_ = false;
};

}  // namespace mixdown::scene
