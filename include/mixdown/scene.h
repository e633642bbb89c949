// Scenes, and rendering them. docs/scene.md describes the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#define MIXDOWN_API [[gnu::visibility("default")]]

namespace mixdown {
inline namespace v1 {

/// What every function throws when it fails. A scene's faults stand a line each, with file, line and JSON pointer.
class MIXDOWN_API Error : public std::runtime_error {
public:
    enum class Cause {
        input,   ///< The call, the scene or one of its files is at fault.
        output,  ///< A file could not be written.
    };

    Error(Cause cause, const std::string& message) : std::runtime_error(message), cause_(cause) {}
    [[nodiscard]] Cause cause() const noexcept { return cause_; }

private:
    Cause cause_;
};

/// Where a scene is, and what replaces its own values. It is loaded when it is rendered or given to a Mixer.
struct Scene {
    static Scene from_file(std::filesystem::path file) {
        Scene scene;
        scene.file = std::move(file);
        return scene;
    }

    /// Its paths are relative to `folder`.
    static Scene from_json(std::string json, std::filesystem::path folder = {}) {
        Scene scene;
        scene.json = std::move(json);
        scene.folder = std::move(folder);
        return scene;
    }

    std::filesystem::path file;  ///< If it is empty, the next two hold the scene.
    std::string json = "{}";
    std::filesystem::path folder;

    std::optional<std::uint64_t> seed;
    std::optional<std::string> duration;       ///< A time, such as "30s".
    std::map<std::string, std::string> vars;   ///< A value that reads as JSON has that type; any other is a string.
    std::optional<std::string> channels;       ///< "mono", "stereo", "5.1" or "7.1".
    std::vector<std::filesystem::path> media;  ///< Where a timeline's sound files are looked for.
    std::optional<double> loudness;            ///< The master's, in LUFS.
};

struct Rendering {
    int rate = 0;
    int channels = 0;
    std::vector<float> samples;  ///< Interleaved: the very bits that "mixdown hash" hashes.
    std::vector<std::string> warnings;
};

/// Mixes the whole scene into memory, on all cores.
[[nodiscard]] MIXDOWN_API Rendering render_samples(const Scene& scene);

/// Writes the file that "mixdown render SCENE -o OUTPUT" would, whole or not at all.
/// Returns the warnings.
MIXDOWN_API std::vector<std::string> render_file(const Scene& scene, const std::filesystem::path& output);

}  // namespace v1
}  // namespace mixdown
