#include "cli/commands.h"
#include "jobs/deliver/import.h"

namespace mixdown::cli {
namespace {

Exit write_imported_scene(const Arguments& options, Console& console) {
    console.most_faults = SIZE_MAX;
    jobs::Request request = console.connect(options.request);
    request.scene = source_of(options.operands);
    jobs::import_scene(request, options.imported, options.imports_sound);
    return Exit::done;
}

}  // namespace

void add_import(CLI::App& app, Call& call) {
    call.add(app, "import", "Write a scene for an editor's timeline, or for sound files", jobs::command::kImport,
             {"FILE", "An .otio file, - for standard input, or sound files"}, write_imported_scene);
}

}  // namespace mixdown::cli
