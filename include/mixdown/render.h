// Checking, hashing and rendering a scene with all the choices that the command line has.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mixdown/scene.h"

namespace mixdown {
inline namespace v1 {

/// One message about a scene, and the place that it is about.
struct Diagnostic {
    enum class Level {
        error,
        warning,
        note,  ///< Never fails a strict job.
        miss,  ///< The mix is not what the scene asked for.
    };

    Level level = Level::error;
    std::string file;
    std::int64_t line = 0;  ///< From 1; 0 if there is none.
    std::string pointer;    ///< A JSON pointer; empty for the whole scene.
    std::string message;
};

/// The Error for a scene that has faults.
class MIXDOWN_API InvalidScene : public Error {
public:
    InvalidScene(const std::string& message, std::vector<Diagnostic> errors)
        : Error(Cause::input, message), errors_(std::move(errors)) {}

    [[nodiscard]] const std::vector<Diagnostic>& errors() const noexcept { return errors_; }

private:
    std::vector<Diagnostic> errors_;
};

/// The Error for a mix with a miss. The report and the plot have been written, and no sound file.
class MIXDOWN_API MissedExpectations : public Error {
public:
    MissedExpectations(const std::string& message, std::vector<Diagnostic> misses)
        : Error(Cause::input, message), misses_(std::move(misses)) {}
    [[nodiscard]] const std::vector<Diagnostic>& misses() const noexcept { return misses_; }

private:
    std::vector<Diagnostic> misses_;
};

/// The Error for a job that RenderOptions::progress has stopped. It has left no file behind.
class MIXDOWN_API Cancelled : public Error {
public:
    Cancelled() : Error(Cause::output, "cancelled") {}
};

struct RenderOptions {
    enum class Format { automatic, s16, s24, f32 };

    /// Times, such as "1:30" or a marker's name. The range has the bits that it has in the full render.
    std::optional<std::string> from;
    std::optional<std::string> to;

    /// As -o, --stems, --report and --plot. An empty path is a file that is not wanted.
    std::filesystem::path output;
    std::filesystem::path stems;
    std::filesystem::path report;
    std::filesystem::path plot;
    Format format = Format::automatic;
    bool dither = false;
    int bitrate = 0;       ///< Of MP3, AAC or Opus, in bits a second. 0 is the usual one.
    std::string language;  ///< As --language.
    bool stems_limited = false;

    /// As --video and --keep-sound.
    std::filesystem::path video;
    bool keep_sound = false;

    bool keep_samples = false;  ///< Fills RenderResult::samples.
    bool keep_report = false;   ///< Fills RenderResult::report.

    bool strict = false;  ///< A warning fails the job.
    int threads = 0;      ///< 0 is one for each core. No value changes a bit.

    /// Told how far a pass has got, from 0 to 1, on the job's threads, by one at a time. False cancels the job.
    std::function<bool(std::string_view pass, double share)> progress;

    bool raw = false;               ///< As --raw.
    std::filesystem::path depfile;  ///< As --depfile.
    std::vector<std::string> solo;  ///< Names of buses, as are the next.
    std::vector<std::string> mute;
    int block = 0;                   ///< Frames mixed at a time; 0 leaves it to the renderer. No value changes a bit.
    std::filesystem::path captions;  ///< As --captions.
    std::vector<std::filesystem::path> more_outputs;  ///< As further uses of -o.
};

/// The fields of these two mean what they do in RenderOptions.
struct CheckOptions {
    std::filesystem::path video;
    bool strict = false;
    int threads = 0;
};

struct PlanOptions {
    std::filesystem::path video;
    std::filesystem::path captions;
    bool strict = false;
    int threads = 0;
};

struct Plan {
    std::string json;  ///< What "mixdown plan" prints.
    std::vector<Diagnostic> diagnostics;
};

struct RenderResult {
    int rate = 0;
    int channels = 0;
    std::int64_t first_frame = 0;
    std::int64_t frames = 0;
    std::string sha256;          ///< What "mixdown hash" prints.
    std::vector<float> samples;  ///< Interleaved.
    std::string report;          ///< The JSON of --report.
    std::vector<Diagnostic> diagnostics;
};

/// All that "mixdown check" finds. The scene can be rendered if none of it is an error or a miss.
[[nodiscard]] MIXDOWN_API std::vector<Diagnostic> check_scene(const Scene& scene, const CheckOptions& options = {});

/// When everything plays, without mixing it.
[[nodiscard]] MIXDOWN_API Plan plan_scene(const Scene& scene, const PlanOptions& options = {});

/// The files appear together, and only if it returns. With the default options, it only hashes.
MIXDOWN_API RenderResult render_scene(const Scene& scene, const RenderOptions& options = {});

}  // namespace v1
}  // namespace mixdown
