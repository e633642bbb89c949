#include <fmt/core.h>

#include "cli/batch_console.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "golden/places.h"
#include "jobs/deliver/check.h"
#include "report/quoting.h"
#include "report/ruler.h"

namespace mixdown::cli {
namespace {

struct CheckOptions {
    std::vector<std::string> scenes;
    Path each;
    bool json = false;
    jobs::Request request;
};

class Checker {
public:
    Checker(const CheckOptions& options, Console& console)
        : options_(options),
          console_(console),
          table_(options.each.empty() ? nullptr : jobs::read_batch_table(options.each)) {}

    Exit check(const Path& scene) {
        jobs::Request request = console_.connect(options_.request);
        request.scene.file = scene;
        return table_ ? check_rows(request) : check_once(request);
    }

private:
    Exit check_once(const jobs::Request& request) {
        const jobs::CheckResult checked = jobs::check(request);
        const std::string length =
            checked.length ? report::clock_text(*checked.length, checked.rate) : "its length depends on a stream";
        print_ok(request, length + ", " + counted(static_cast<std::int64_t>(checked.files), "file"));
        for (const Path& file : checked.unportable) print_unportable(request, file);
        return Exit::done;
    }

    Exit check_rows(const jobs::Request& request) {
        BatchConsole rows(console_);
        const jobs::Batch batch(request, table_, rows.observer());
        std::optional<Path> unportable;  // One stands for all, of which there may be one a row.
        batch.run([&](const jobs::Request& of_row, std::size_t /*row*/) -> jobs::RowEnding {
            return [&, checked = jobs::check(of_row)] {
                if (!unportable && !checked.unportable.empty()) unportable = checked.unportable.front();
            };
        });
        const Exit status = rows.finish();
        if (status == Exit::done) print_ok(request, counted(static_cast<std::int64_t>(batch.rows()), "row"));
        if (unportable) print_unportable(request, *unportable);
        if (!options_.json) console_.say(rows.summary("passed"));
        return status;
    }

    void print_ok(const jobs::Request& request, const std::string& facts) { print(request, "ok, " + facts); }

    void print_unportable(const jobs::Request& request, const Path& file) {
        print(request,
              fmt::format(R"("{}" is not portable: other machines may decode it to other bits)", text_of(file)));
    }

    void print(const jobs::Request& request, const std::string& line) {
        if (console_.quiet || options_.json) return;
        console_.print(printable(text_of(request.scene.file) + ": " + line) + "\n");
    }

    const CheckOptions& options_;
    Console& console_;
    std::shared_ptr<const scene::TableFile> table_;
};

Exit check_scenes(const CheckOptions& options, Console& console) {
    Checker checker(options, console);
    return console.guard_each(golden::find_scenes(options.scenes),
                              [&](const Path& scene) { return checker.check(scene); });
}

std::string fault_as_json(const Fault& fault) {
    return fmt::format(R"({{"file": {}, "line": {}, "pointer": {}, "severity": "{}", "message": {}}})",
                       fault.file.empty() ? "null" : report::json_string(fault.file),
                       fault.line > 0 ? std::to_string(fault.line) : "null", report::json_string(fault.pointer),
                       name_of(fault.severity), report::json_string(fault.message));
}

Exit check_and_list(const CheckOptions& options, Console& console) {
    console.most_faults = SIZE_MAX;
    if (!options.json) return check_scenes(options, console);

    std::string list;
    Exit status = Exit::done;
    {
        const Console::Diversion collect(console, [&](const Fault& fault, const Console::Sink& /*onward*/) {
            list += (list.empty() ? "\n  " : ",\n  ") + fault_as_json(fault);
        });
        status = console.guard([&] { return check_scenes(options, console); });
    }
    console.print(fmt::format("{{\"faults\": [{}{}]}}\n", list, list.empty() ? "" : "\n"));
    return status;
}

}  // namespace

void add_check(CLI::App& app, Call& call) {
    CLI::App& command = *app.add_subcommand("check", "List every fault in scenes and their files");
    CheckOptions& options = call.bind(command, check_and_list);
    add_paths(command, "SCENE", options.scenes, "Scenes, folders of them, or - for standard input");
    add_path_option(command, "--video", options.request.video, "Take the length, rate and timecode from this picture");
    add_each_option(command, options.each);
    command.add_flag("--json", options.json, "Print the faults as JSON");
    add_console_options(command, call.console);
    add_scene_options(command, options.request.overrides);
}

}  // namespace mixdown::cli
