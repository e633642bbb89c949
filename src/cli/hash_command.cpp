#include <fmt/core.h>

#include "cli/batch_console.h"
#include "cli/commands.h"
#include "jobs/deliver/render.h"

namespace mixdown::cli {
namespace {

/// As sha256sum writes it: a line whose name needed escapes starts with a backslash.
std::string checksum_line(const std::string& hex, const std::string& name) {
    std::string escaped;
    for (const char letter : name) {
        escaped += letter == '\\' ? "\\\\" : letter == '\n' ? "\\n" : letter == '\r' ? "\\r" : std::string(1, letter);
    }
    return fmt::format("{}{}  {}\n", escaped == name ? "" : "\\", hex, escaped);
}

std::string hash_of(const jobs::Request& request) { return jobs::render_scene(request, {.sha256 = true}).sha256; }

Exit hash_rows(const jobs::Request& request, const std::shared_ptr<const scene::TableFile>& table, Console& console) {
    BatchConsole rows(console);
    const jobs::Batch batch(request, table, rows.observer());
    batch.run([&](const jobs::Request& of_row, std::size_t row) -> jobs::RowEnding {
        const std::string name = fmt::format("{}[{}]", text_of(request.scene.file), batch.key(row));
        return [&console, line = checksum_line(hash_of(of_row), name)] { console.print(line); };
    });
    const Exit status = rows.finish();
    console.say(rows.summary("hashed"));
    return status;
}

Exit hash_scenes(const Arguments& options, Console& console) {
    const auto table = options.each.empty() ? nullptr : jobs::read_batch_table(options.each);
    return console.guard_each(options.operands, [&](const std::string& path) {
        jobs::Request request = console.connect(options.request);
        request.scene.file = path_of(path);
        if (table) return hash_rows(request, table, console);
        console.print(checksum_line(hash_of(request), path));
        return Exit::done;
    });
}

}  // namespace

void add_hash(CLI::App& app, Call& call) {
    call.add(app, "hash", "Print the SHA-256 of a scene's mix", jobs::command::kHash,
             {"SCENE", "The scenes, or - for standard input"}, hash_scenes);
}

}  // namespace mixdown::cli
