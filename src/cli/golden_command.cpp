#include <fmt/core.h>

#include <chrono>

#include "audio/output/output_set.h"
#include "cli/batch_console.h"
#include "cli/commands.h"
#include "golden/junit.h"
#include "golden/places.h"
#include "jobs/batch/goldens.h"
#include "jobs/load/job.h"

namespace mixdown::cli {
namespace {

using golden::Verdict;

jobs::Request golden_request(const Path& scene, const Arguments& options, Console& console) {
    jobs::Request request = console.connect(options.request);
    request.scene.file = scene;
    console.status("rendering " + printable(text_of(scene)));
    return request;
}

jobs::GoldenRequest goldens_asked_for(const Arguments& options) {
    return {options.goldens, options.each.empty() ? nullptr : jobs::read_batch_table(options.each)};
}

Exit update_golden(const jobs::Request& request, jobs::GoldenRequest goldens, Console& console) {
    using enum jobs::GoldenUpdate::Change;
    BatchConsole rows(console);
    goldens.on_row = rows.observer();
    const jobs::GoldenUpdate update = jobs::update_golden(request, goldens);
    const Exit status = rows.finish();
    if (update.change == none) {
        console.say(rows.summary("rendered") + ", so the golden stays as it was");
        return status;
    }
    const std::string path = text_of(update.golden);
    if (update.was_unreadable) console.say(fmt::format("{} cannot be read, so any options in it are lost", path));
    const char* change = update.change == made ? "new" : update.change == same ? "same" : "changed";
    if (!console.quiet) console.print(fmt::format("{:<8}{}\n", change, printable(path)));
    for (const std::string& input : update.unportable) {
        console.say(fmt::format("        \"{}\" is not portable: this golden may fail on another machine", input));
    }
    return Exit::done;
}

Exit update_goldens(const Arguments& options, Console& console) {
    const jobs::GoldenRequest goldens = goldens_asked_for(options);
    return console.guard_each(golden::find_scenes(options.operands), [&](const Path& scene) {
        return update_golden(golden_request(scene, options, console), goldens, console);
    });
}

/// Fills in the verdict, also when it throws.
Exit check_golden(const jobs::Request& request, jobs::GoldenRequest goldens, Verdict& verdict,
                  std::vector<Path>& files_read, Console& console) try {
    files_read.push_back(golden::golden_path(request.scene.file, goldens.folder));
    BatchConsole rows(console);
    goldens.on_row = rows.observer();
    jobs::GoldenCheck check = jobs::check_golden(request, goldens);
    const Exit status_of_rows = rows.finish();
    files_read.insert(files_read.end(), check.files_read.begin(), check.files_read.end());
    if (check.differences.empty()) return Exit::done;
    verdict.kind = Verdict::Kind::failed;
    verdict.lines = std::move(check.differences);
    return std::max(Exit::mismatch, status_of_rows);
} catch (const std::exception& error) {
    verdict.kind = Verdict::Kind::broken;
    verdict.lines = {error.what()};
    throw;
}

void print_verdict(const Verdict& verdict, Console& console) {
    const bool passed = verdict.kind == Verdict::Kind::passed;
    const bool failed = verdict.kind == Verdict::Kind::failed;
    std::string text = fmt::format("{:<8}{}\n", passed ? "ok" : failed ? "FAILED" : "ERROR", printable(verdict.scene));
    for (std::size_t i = 0; failed && i < verdict.lines.size(); ++i)
        text += fmt::format("        {}\n", printable(verdict.lines[i]));
    if (!passed || !console.quiet) console.print(text);
}

Exit check_goldens(const Arguments& options, Console& console) {
    const jobs::GoldenRequest goldens = goldens_asked_for(options);
    Exit status = Exit::done;
    std::vector<Verdict> verdicts;
    std::vector<Path> files_read = golden::find_scenes(options.operands);
    std::int64_t passed = 0;
    for (const Path& scene : std::vector(files_read)) {
        const auto began = std::chrono::steady_clock::now();
        Verdict& verdict = verdicts.emplace_back(Verdict{text_of(scene)});
        status = std::max(status, console.guard([&] {
            return check_golden(golden_request(scene, options, console), goldens, verdict, files_read, console);
        }));
        verdict.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
        passed += verdict.kind == Verdict::Kind::passed ? 1 : 0;
        print_verdict(verdict, console);
    }
    if (!options.junit.empty()) {
        audio::OutputSet outputs(files_read);
        outputs.add(options.junit).write(golden::junit_xml(verdicts));
        outputs.commit();
    }
    console.say(fmt::format("{} of {} passed", passed, counted(std::ssize(verdicts), "scene")));
    if (status == Exit::bad_input) return status;
    std::vector<Fault> orphans;
    for (const Path& orphan : golden::orphaned_goldens(options.operands, options.goldens))
        console.show(orphans.emplace_back(
            Fault{.file = text_of(orphan),
                  .message = "this golden's scene is gone: delete it, or move it to the scene's new name"}));
    if (console.strict) jobs::refuse_warnings(orphans);
    return status;
}

}  // namespace

void add_golden(CLI::App& app, Call& call) {
    CLI::App& command = *app.add_subcommand("golden", "Lock the sound of scenes, and explain any change");
    command.require_subcommand(1)->footer("");
    const Call::Operands places{"SCENE_OR_FOLDER", "Scenes, or folders to search for them"};
    call.add(command, "update", "Write the scenes' goldens", jobs::command::kGoldenUpdate, places, update_goldens);
    call.add(command, "check", "Compare the scenes with their goldens", jobs::command::kGoldenCheck, places,
             check_goldens);
}

}  // namespace mixdown::cli
