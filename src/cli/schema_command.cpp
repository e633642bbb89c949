#include "cli/commands.h"
#include "scene/compile/load.h"
#include "scene/format/schema.h"

namespace mixdown::cli {
namespace {

struct SchemaOptions {};

Exit print_schema(const SchemaOptions& /*options*/, Console& console) {
    const std::string schema = scene::json_schema();
    console.print(schema.ends_with('\n') ? schema : schema + "\n");
    return Exit::done;
}

}  // namespace

void add_schema(CLI::App& app, Call& call) {
    call.bind(*app.add_subcommand("schema", "Print the scene format's JSON Schema, for editors"), print_schema);
}

}  // namespace mixdown::cli
