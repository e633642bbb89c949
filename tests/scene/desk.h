// A folder of small sounds, and ways to look at what a scene compiles to.
#pragma once

#include "scene/control/control_compiler.h"
#include "support/scratch_folder.h"

namespace mixdown::test {

struct Timed {
    Frame frame;
    mixer::Command command;
};

/// The folder has one.wav (48,000 frames), two.wav (2,400), cd.wav (441 at 44.1 kHz) and pcm.wav (100, 16-bit).
class Desk {
public:
    Desk();

    /// `members` are those of the scene's object, without its braces.
    const scene::Score& load(const std::string& members);
    /// The faults' texts, a line each; empty if the scene loads.
    std::string faults(const std::string& members) { return faults_of_text('{' + members + '}'); }
    std::string faults_of_text(const std::string& text);
    [[nodiscard]] std::string warnings() const;

    /// The commands of the last scene that was loaded.
    [[nodiscard]] std::vector<Timed> commands() const;
    template <typename Action>
    [[nodiscard]] std::vector<std::pair<Frame, Action>> all() const {
        std::vector<std::pair<Frame, Action>> found;
        for (const Timed& timed : commands()) {
            if (const auto* action = std::get_if<Action>(&timed.command.action))
                found.emplace_back(timed.frame, *action);
        }
        return found;
    }
    [[nodiscard]] std::vector<Frame> start_frames() const;
    /// The last start among the events `events`.
    mixer::Start start_of(const std::string& events, const std::string& settings = "");

    ScratchFolder folder;
    audio::ClipLibrary library;
    scene::Overrides overrides;
    std::unique_ptr<scene::Score> score;
};

/// The master's left side, then its right.
Signal mix(const mixer::Setup& setup, mixer::CommandSource& commands, Frames frames);

/// A control line, and the frame on which it arrives.
struct Arrival {
    Frame frame;
    std::string text;
};

/// Plays a score as a live driver would. Each event is applied `lateness` frames after it is due; bad lines are
/// skipped.
Signal perform(const scene::Score& score, scene::ControlCompiler& control, const std::vector<Arrival>& lines,
               Frames frames, Frames lateness);

}  // namespace mixdown::test
