// A Player with no device, and the offline render to compare it with.
#pragma once

#include <string>
#include <vector>

#include "live/player.h"
#include "live/streams.h"
#include "support/scratch_folder.h"

namespace mixdown::test {

/// Interleaved stereo.
Signal render_offline(const std::string& json, const std::filesystem::path& folder);

Signal left_of(const Signal& stereo);

/// Waits for ever: a test that never gets there fails by its time limit, and a slow machine does not fail it.
void await(FunctionRef<bool()> condition);

/// An empty scene with no look-ahead, for tests that count frames.
inline constexpr const char* kPrompt = R"({"master": {"limiter": null}})";

class Stage {
public:
    /// The extent's length is the scene's duration, if it has one.
    explicit Stage(const std::string& json, const std::filesystem::path& folder = {},
                   const live::Player::Settings& settings = {});

    void send(const std::string& event) { player.send(control.compile(event, player.now())); }
    /// Starts a stream that the test writes to. `fields` follow its name, each after a comma.
    live::Stream& open_stream(const std::string& fields);
    /// Up to `frames` more, in callbacks of `block` frames, each under the trap. It waits whenever the timeline stalls.
    Signal play(Frames frames, Frames block = 256);

    live::Warnings warnings;
    audio::ClipLibrary library;
    live::Streams streams;
    std::unique_ptr<const scene::Score> score;
    scene::ControlCompiler control;
    live::Player player;
    std::string offence;  ///< The first that the trap has seen.
};

}  // namespace mixdown::test
