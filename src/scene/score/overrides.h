// What a caller brings to a scene.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "audio/library/library.h"
#include "base/paths.h"
#include "base/rational.h"
#include "scene/compose/vars.h"
#include "scene/format/fields.h"

namespace mixdown::scene {

/// A `stream` event, as a live driver needs it.
struct StreamRequest {
    using Overflow = OverflowPolicy;

    std::uint32_t tag = 0;  ///< That of the event's start.
    Path path;              ///< From the working folder; "-" is standard input.
    std::string source;     ///< The path as written.
    std::string id;
    audio::StreamFormat format;  ///< `underrun` is its `fades`.
    Frames capacity = 0;         ///< In the stream's own frames.
    Overflow overflow = Overflow::refuse;
    SampleRate mixer_rate;
};

/// Gives the clip that plays a stream: at the mixer's rate, and of kNever frames if its length is unknown.
/// An InputError that it throws becomes the event's fault. For a control event it is the last step that can fail.
using StreamOpener = std::function<std::shared_ptr<const mixer::Clip>(const StreamRequest&)>;

/// Sounds in memory, by the names that stand for them in place of paths.
using NamedInputs = std::map<std::string, std::shared_ptr<const audio::Input>, std::less<>>;

/// What a scene takes from the picture of a video.
struct Picture {
    Rational fps;
    Rational seconds;
    std::optional<std::string> timecode;  ///< Of its first frame; with a semicolon if it is drop-frame.
};

/// What the caller puts in place of the scene's own values.
struct Overrides {
    std::optional<std::uint64_t> seed;
    std::optional<std::string> duration;      ///< A time, as it would stand in the scene.
    std::map<std::string, std::string> vars;  ///< A value that reads as JSON has that type; any other is a string.
    std::optional<TableRow> row;              ///< Of a batch. Its cells are vars too.
    std::optional<Layout> layout;
    std::optional<double> loudness;
    /// It gives the length, and the frame rate and the timecode where the scene has none.
    std::optional<Picture> picture;
    /// A time. Nothing after it will be asked for, so streams need not be read any further.
    std::optional<std::string> needed_until;
    std::vector<std::string> later_times;  ///< Those that Score::place() will be asked for.
    std::vector<Path> media;               ///< Folders in which a timeline's sound files are looked for first.
    bool realtime = false;                 ///< Every convolution is, since events may come at any moment.
    int threads = 1;                       ///< For reading and measuring files.
    /// False for a check: a stream is then not read, and counts as empty.
    bool read_streams = true;
    bool mixes = true;  ///< False for a plan, which needs nothing made ahead.

    // The rest hold for a ControlCompiler of the Score too.
    StreamOpener open_stream;  ///< If it is set, it takes the place of ClipLibrary::spool_stream().
    NamedInputs inputs;
    bool read_files = true;          ///< If false, a path that is not among `inputs` is a fault.
    std::size_t spare_names = 0;     ///< How many ids of its own a ControlCompiler can have in use at once.
    std::size_t spare_families = 0;  ///< How many named sounds it can add.
};

}  // namespace mixdown::scene
