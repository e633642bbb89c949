#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "scene/score.h"

namespace mixdown::scene {

/// What the caller puts in place of the scene's own values.
struct Overrides {
    std::optional<std::uint64_t> seed;
    std::optional<std::string> duration;      ///< A time, as it would stand in the scene.
    std::map<std::string, std::string> vars;  ///< A value that reads as JSON has that type; any other is a string.
    /// A video's, used where the scene has none. A scene with another frame rate gets a warning.
    std::optional<FrameRate> fps;
    /// False for a check: a stream is then not read, and counts as empty.
    bool read_streams = true;
};

/// Reads, checks and compiles a scene, and opens its files. "-" is standard input. Throws SceneError.
std::unique_ptr<Score> load(const std::filesystem::path& path, const Overrides& overrides, audio::Library& library);

/// The same for text in memory. Faults name `name`, and paths are relative to `folder`.
std::unique_ptr<Score> load_text(std::string text, const std::string& name, const std::filesystem::path& folder,
                                 const Overrides& overrides, audio::Library& library);

/// The format's JSON Schema.
std::string json_schema();

}  // namespace mixdown::scene
