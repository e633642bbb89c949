#include "cli/commands.h"
#include "scene/format/schema.h"

namespace mixdown::cli {
namespace {

Exit print_schema(const Arguments& /*options*/, Console& console) {
    const std::string schema = scene::json_schema();
    console.print(schema.ends_with('\n') ? schema : schema + "\n");
    return Exit::done;
}

}  // namespace

void add_schema(CLI::App& app, Call& call) {
    call.add(app, "schema", "Print the scene format's JSON Schema, for editors", 0, {}, print_schema);
}

}  // namespace mixdown::cli
