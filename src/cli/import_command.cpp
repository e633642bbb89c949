#include "cli/commands.h"
#include "cli/options.h"
#include "jobs/deliver/import.h"

namespace mixdown::cli {
namespace {

Exit write_imported_scene(const jobs::ImportRequest& options, Console& console) {
    console.most_faults = SIZE_MAX;
    jobs::ImportRequest order = options;
    order.request = console.connect(options.request);
    jobs::import_scene(order);
    return Exit::done;
}

}  // namespace

void add_import(CLI::App& app, Call& call) {
    CLI::App& command = *app.add_subcommand("import", "Write an editor's OpenTimelineIO file as a scene");
    jobs::ImportRequest& options = call.bind(command, write_imported_scene);
    add_path_option(command, "TIMELINE", options.request.scene.file, "An .otio file, or - for standard input")
        ->required()
        ->type_name("");
    add_path_option(command, "-o,--output", options.output, "The scene to write; by default, standard output");
    add_media_option(command, options.request.overrides);
    command.add_flag_callback(
        "--no-sound", [&options] { options.sound = false; }, "Take just the times, markers and shots");
    add_console_options(command, call.console);
}

}  // namespace mixdown::cli
