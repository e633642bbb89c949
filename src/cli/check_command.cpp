#include <fmt/core.h>

#include "cli/batch_console.h"
#include "cli/commands.h"
#include "golden/places.h"
#include "jobs/deliver/check.h"
#include "report/quoting.h"
#include "report/ruler.h"

namespace mixdown::cli {
namespace {

class Checker {
public:
    Checker(const Arguments& options, Console& console)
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

    const Arguments& options_;
    Console& console_;
    std::shared_ptr<const scene::TableFile> table_;
};

Exit check_scenes(const Arguments& options, Console& console) {
    Checker checker(options, console);
    return console.guard_each(golden::find_scenes(options.operands),
                              [&](const Path& scene) { return checker.check(scene); });
}

Exit check_and_list(const Arguments& options, Console& console) {
    console.most_faults = SIZE_MAX;
    if (!options.json) return check_scenes(options, console);

    std::string list;
    Exit status = Exit::done;
    {
        const Console::Diversion collect(console, [&](const Fault& fault, const Console::Sink& /*onward*/) {
            list += (list.empty() ? "\n  " : ",\n  ") + report::fault_as_json(fault);
        });
        status = console.guard([&] { return check_scenes(options, console); });
    }
    console.print(fmt::format("{{\"faults\": [{}{}]}}\n", list, list.empty() ? "" : "\n"));
    return status;
}

}  // namespace

void add_check(CLI::App& app, Call& call) {
    call.add(app, "check", "List every fault in scenes and their files", jobs::command::kCheck,
             {"SCENE", "Scenes, folders of them, or - for standard input"}, check_and_list);
}

}  // namespace mixdown::cli
