#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/options.h"
#include "facade/render.h"

namespace mixdown::cli {
namespace {

struct HashOptions {
    std::vector<std::string> scenes;
    facade::Request request;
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
    facade::Request request = console.connect(options.request);
    request.scene.file = path_of(path);
    console.print(checksum_line(facade::render_scene(request, {.sha256 = true}).sha256, path));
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
    add_range_options(command, options.request.range);
    add_console_options(command, call.console);
    add_scene_options(command, options.request.overrides);
    add_speed_options(command, options.request.speed);
}

}  // namespace mixdown::cli
