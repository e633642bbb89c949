#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/options.h"
#include "golden/places.h"
#include "render/length.h"
#include "render/ruler.h"

namespace mixdown::cli {
namespace {

struct CheckOptions {
    std::vector<std::string> scenes;
    scene::Overrides overrides{.read_streams = false};
};

Exit check_scene(const std::filesystem::path& path, const CheckOptions& options, Console& console) {
    audio::Library library;
    const auto score = load_scene(path, options.overrides, library, console);
    std::vector<scene::Fault> faults;
    Frames length = 0;
    try {
        length = render::length_of(*score);
    } catch (const scene::SceneError& error) {
        faults = error.faults();
    }
    // Damage in a streamed file shows only when that part is read.
    for (const auto& input : score->inputs) {
        try {
            audio::samples_digest(*input->clip);
        } catch (const InputError& error) {
            faults.push_back({.file = path.string(), .message = error.what()});
        }
    }
    console.warn(library.late_warnings(), path.string());
    if (!faults.empty()) throw scene::SceneError(std::move(faults));
    console.enforce_strictness();

    const std::string name = printable(path.string());
    const bool known = score->streams.empty() || score->duration;
    std::string result =
        fmt::format("{}: ok, {}, {}\n", name,
                    known ? render::clock_text(length, score->setup.rate) : "its length depends on a stream",
                    counted(std::ssize(score->inputs), "file"));
    for (const auto& input : score->inputs) {
        if (input->portable) continue;
        result += fmt::format("{}: \"{}\" is not portable: other machines may decode it to other bits\n", name,
                              printable(input->path.string()));
    }
    if (!console.quiet) console.print(result);
    return Exit::done;
}

Exit check_scenes(const CheckOptions& options, Console& console) {
    console.most_faults = SIZE_MAX;
    return console.guard_each(golden::find_scenes(options.scenes), check_scene, options);
}

}  // namespace

void add_check(CLI::App& app, Call& call) {
    CLI::App& command = *app.add_subcommand("check", "List every fault in scenes and their files");
    CheckOptions& options = call.bind(command, check_scenes);
    add_paths(command, "SCENE", options.scenes, "Scenes, folders of them, or - for standard input");
    add_console_options(command, call.console);
    add_scene_options(command, options.overrides);
}

}  // namespace mixdown::cli
