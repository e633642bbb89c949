// Further events for a Score that is playing, and the record of what was played.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/paths.h"
#include "base/rational.h"
#include "scene/compile/load.h"
#include "scene/score/pinned.h"

namespace mixdown::scene {

/// One compiled event. It happens once, or once for each repeat.
class ControlEvent {
public:
    std::uint32_t tag = 0;                    ///< That of its commands; none of the Score's own has it.
    mixer::VoiceName name = mixer::kUnnamed;  ///< Of the voice that it starts, if that has an id.
    VoiceLabel label;                         ///< Of the voice that it starts.

    /// When it next happens; kNever once it is over.
    [[nodiscard]] Frame due() const { return taken_ < count_ ? due_ : kNever; }

    /// The commands that are due(), prepared, and moves on to the next repeat. They go to the mixer in this order
    /// and on one frame. Command::keep owns all that they point to, but for what the Score owns.
    std::vector<mixer::Command> take();

private:
    friend class ControlCompiler;

    std::vector<mixer::Action> actions_;
    mixer::KeepAlive keep_;
    mixer::Setup setup_;
    Frame due_ = 0;
    std::optional<Progression> repeats_;
    std::int64_t count_ = 1;
    std::int64_t taken_ = 0;
    std::optional<RepeatSeeds> seeds_;  ///< Of a pinned start.
};

/// Where a live stream's samples were saved, and in what form.
struct RecordedStream {
    Path path;                   ///< Absolute, or from the working folder.
    audio::StreamFormat format;  ///< It replaces the event's `format`, `channels`, `rate`, `resample` and `underrun`.
};

struct RecordSettings {
    Path folder;  ///< Where the record will lie; empty for the working folder.
    Frames duration = 0;
    std::map<std::uint32_t, RecordedStream> streams;  ///< By StreamRequest::tag, for the scene's streams too.
};

/// One thread at a time may call it, and never the device's. The Score must outlive it and its commands; the
/// ClipLibrary must outlive it.
///
/// An id that the scene lacks takes one of Overrides::spare_names. The name comes back by itself once the id's
/// ControlEvents and the keeps of their commands are gone, which the voice holds until it ends. The id is forgotten
/// only when another needs its name, the oldest first. So ids can be made up for ever in bounded memory.
class ControlCompiler {
public:
    /// Only a ControlCompiler that is `recording` keeps its events, and can record().
    ControlCompiler(const Score& score, audio::ClipLibrary& library, bool recording = false);
    ~ControlCompiler();

    /// Compiles one event, a JSON object in which the scene's vars are filled in (so "${" is written "$${").
    /// Without `at` it is due `now`; "+250ms" counts from `now`; no event is due before `now` or first due more than
    /// 3,600 s after it. `now` never goes back. A bad event throws SceneError and changes nothing; its faults have
    /// `file` and `line` where they lie in this text.
    ControlEvent compile(std::string_view text, Frame now, const std::string& file = "", std::int64_t line = 0);

    /// The name behind an id of the scene's, or of an event's that has not been forgotten.
    [[nodiscard]] std::optional<mixer::VoiceName> name_of(std::string_view id) const;

    /// From now on `play`, `music` and a sound's `file` find `input` under `name`, before any file. Null takes it away;
    /// voices that play it carry on. A record cannot hold one, so a recording ControlCompiler throws InputError.
    void set_input(const std::string& name, std::shared_ptr<const audio::Input> input);
    /// Adds a named sound, a JSON object, for good. It takes one of Overrides::spare_families. Throws SceneError, or
    /// InputError while recording.
    void add_sound(const std::string& name, std::string_view text);

    /// The files' warnings and the like since the last call.
    std::vector<Fault> take_warnings();
    /// The files that events have opened, each once; they may be among the Score's too.
    [[nodiscard]] const std::vector<std::shared_ptr<const audio::Input>>& inputs() const;

    /// Notes that the commands of one ControlEvent::take() were applied on `frame`. Call it in the order in which the
    /// mixer took them. On any one frame the mixer must take the Score's commands before these.
    void applied(std::uint32_t tag, Frame frame);
    /// The text of a scene whose render gives the bits that were played.
    [[nodiscard]] std::string record(const RecordSettings& settings) const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace mixdown::scene
