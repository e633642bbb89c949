#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/options.h"
#include "render/hasher.h"
#include "render/length.h"

namespace mixdown::cli {
namespace {

struct HashOptions {
    std::vector<std::string> scenes;
    scene::Overrides overrides;
    RangeOptions range;
    render::Speed speed;
};

/// As sha256sum writes it: a line whose name needed escapes starts with a backslash.
std::string checksum_line(const std::string& hex, const std::string& name) {
    std::string escaped;
    for (const char letter : name) {
        escaped += letter == '\\' ? "\\\\" : letter == '\n' ? "\\n" : letter == '\r' ? "\\r" : std::string(1, letter);
    }
    return fmt::format("{}{}  {}\n", escaped == name ? "" : "\\", hex, escaped);
}

Exit hash_scene(const std::string& path, const HashOptions& options, Console& console) {
    audio::Library library;
    const auto score = load_scene(path, options.overrides, library, console);
    const Frames length = render::length_of(*score);
    render::Hasher hasher(score->mastering.channels);
    const render::Outcome outcome = render::perform(*score, {.length = length,
                                                             .range = options.range.of(*score, length),
                                                             .speed = options.speed,
                                                             .mix = {&hasher},
                                                             .progress = console.progress()});
    console.warn(outcome.warnings, path);
    console.warn(library.late_warnings(), path);
    console.enforce_strictness();
    console.print(checksum_line(hasher.hex(), path));
    return Exit::done;
}

Exit hash_scenes(const HashOptions& options, Console& console) {
    return console.guard_each(options.scenes, hash_scene, options);
}

}  // namespace

void add_hash(CLI::App& app, Call& call) {
    CLI::App& command = *app.add_subcommand("hash", "Print the SHA-256 of a scene's mix");
    HashOptions& options = call.bind(command, hash_scenes);
    add_paths(command, "SCENE", options.scenes, "The scenes, or - for standard input");
    add_range_options(command, options.range);
    add_console_options(command, call.console);
    add_scene_options(command, options.overrides);
    add_speed_options(command, options.speed);
}

}  // namespace mixdown::cli
