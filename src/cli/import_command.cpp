#include "cli/commands.h"
#include "jobs/deliver/import.h"

namespace mixdown::cli {
namespace {

Exit write_imported_scene(const Arguments& options, Console& console) {
    console.most_faults = SIZE_MAX;
    jobs::Request request = console.connect(options.request);
    request.scene.file = path_of(options.operands.front());
    jobs::import_scene(request, options.outputs.mix.empty() ? "-" : options.outputs.mix, options.imports_sound);
    return Exit::done;
}

}  // namespace

void add_import(CLI::App& app, Call& call) {
    call.add(app, "import", "Write an editor's OpenTimelineIO file as a scene", jobs::command::kImport,
             {"TIMELINE", "An .otio file, or - for standard input", 1}, write_imported_scene);
}

}  // namespace mixdown::cli
