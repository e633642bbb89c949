#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/options.h"
#include "facade/check.h"
#include "golden/places.h"
#include "report/ruler.h"

namespace mixdown::cli {
namespace {

struct CheckOptions {
    std::vector<std::string> scenes;
    facade::Request request;
};

Exit check_scene(const Path& path, const CheckOptions& options, Console& console) {
    facade::Request request = console.connect(options.request);
    request.scene.file = path;
    const facade::CheckResult checked = facade::check(request);

    const std::string name = printable(text_of(path));
    std::string result = fmt::format(
        "{}: ok, {}, {}\n", name,
        checked.length ? report::clock_text(*checked.length, checked.rate) : "its length depends on a stream",
        counted(static_cast<std::int64_t>(checked.files), "file"));
    for (const Path& file : checked.unportable) {
        result += fmt::format("{}: \"{}\" is not portable: other machines may decode it to other bits\n", name,
                              printable(text_of(file)));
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
    add_path_option(command, "--video", options.request.video, "Take the length, rate and timecode from this picture");
    add_console_options(command, call.console);
    add_scene_options(command, options.request.overrides);
}

}  // namespace mixdown::cli
