#include <fmt/core.h>

#include <chrono>

#include "cli/commands.h"
#include "cli/options.h"
#include "golden/capture.h"
#include "golden/explain.h"
#include "golden/junit.h"
#include "golden/places.h"
#include "render/outputs.h"

namespace mixdown::cli {
namespace {

namespace fs = std::filesystem;
using golden::Verdict;

struct GoldenOptions {
    std::vector<std::string> places;
    fs::path folder = "golden";
    fs::path junit;
    scene::Overrides overrides;
    render::Speed speed;
};

/// With the options that the golden was made with, but for those that the call gives.
golden::Capture capture_scene(const fs::path& scene, const std::optional<golden::Golden>& kept,
                              const GoldenOptions& call, Console& console) {
    golden::Options options = kept ? kept->options : golden::Options{};
    if (call.overrides.seed) options.seed = call.overrides.seed;
    if (call.overrides.duration) options.duration = call.overrides.duration;
    for (const auto& [name, value] : call.overrides.vars) options.vars[name] = value;

    console.status("rendering " + printable(scene.string()));
    golden::Capture made = golden::capture(scene, options, call.speed);
    for (const scene::Fault& warning : made.warnings) console.warn(warning);
    console.enforce_strictness();
    return made;
}

Exit update_golden(const fs::path& scene, const GoldenOptions& options, Console& console) {
    const fs::path path = golden::golden_path(scene, options.folder);
    std::optional<golden::Golden> kept;
    try {
        kept = golden::read_golden(path);
    } catch (const InputError&) {
        console.say(fmt::format("{} cannot be read, so any options in it are lost", path.string()));
    }
    const golden::Capture made = capture_scene(scene, kept, options, console);
    if (kept != made.golden) {
        render::Outputs outputs(made.files_read);
        outputs.make_folder(path.parent_path());
        outputs.add(path).write(golden::to_json(made.golden));
        outputs.commit();
    }
    const char* change = !kept ? "new" : golden::matches(*kept, made.golden) ? "same" : "changed";
    if (!console.quiet) console.print(fmt::format("{:<8}{}\n", change, printable(path.string())));
    for (const golden::Input& input : made.golden.inputs) {
        if (!input.portable)
            console.say(
                fmt::format("        \"{}\" is not portable: this golden may fail on another machine", input.path));
    }
    return Exit::done;
}

Exit update_goldens(const GoldenOptions& options, Console& console) {
    return console.guard_each(golden::find_scenes(options.places), update_golden, options);
}

/// Fills in the verdict, also when it throws.
Exit check_golden(const GoldenOptions& options, Verdict& verdict, std::vector<fs::path>& files_read,
                  Console& console) try {
    const fs::path path = golden::golden_path(verdict.scene, options.folder);
    files_read.push_back(path);
    const auto kept = golden::read_golden(path);
    const golden::Capture made = capture_scene(verdict.scene, kept, options, console);
    files_read.insert(files_read.end(), made.files_read.begin(), made.files_read.end());
    if (kept && golden::matches(*kept, made.golden)) return Exit::done;

    verdict.kind = Verdict::Kind::failed;
    verdict.lines =
        kept ? golden::explain(*kept, made.golden)
             : std::vector{fmt::format(R"(there is no "{}": "mixdown golden update" makes it)", path.string())};
    return Exit::mismatch;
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

Exit check_goldens(const GoldenOptions& options, Console& console) {
    Exit status = Exit::done;
    std::vector<Verdict> verdicts;
    std::vector<fs::path> files_read = golden::find_scenes(options.places);
    std::int64_t passed = 0;
    for (const fs::path& scene : std::vector(files_read)) {
        const auto began = std::chrono::steady_clock::now();
        Verdict& verdict = verdicts.emplace_back(Verdict{scene.string()});
        status = std::max(status, console.guard([&] { return check_golden(options, verdict, files_read, console); }));
        verdict.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
        passed += verdict.kind == Verdict::Kind::passed ? 1 : 0;
        print_verdict(verdict, console);
    }
    if (!options.junit.empty()) {
        render::Outputs outputs(std::move(files_read));
        outputs.add(options.junit).write(golden::junit_xml(verdicts));
        outputs.commit();
    }
    console.say(fmt::format("{} of {} passed", passed, counted(std::ssize(verdicts), "scene")));
    return status;
}

GoldenOptions& add_golden_verb(CLI::App& verb, Call& call, Exit (*body)(const GoldenOptions&, Console&)) {
    GoldenOptions& options = call.bind(verb, body);
    add_paths(verb, "SCENE_OR_FOLDER", options.places, "Scenes, or folders to search for them");
    add_path_option(verb, "--dir", options.folder, "Where the goldens are kept; default: golden")->type_name("DIR");
    add_console_options(verb, call.console);
    add_scene_options(verb, options.overrides);
    add_speed_options(verb, options.speed);
    return options;
}

}  // namespace

void add_golden(CLI::App& app, Call& call) {
    CLI::App& command = *app.add_subcommand("golden", "Lock the sound of scenes, and explain any change");
    command.require_subcommand(1)->footer("");
    add_golden_verb(*command.add_subcommand("update", "Write the scenes' goldens"), call, update_goldens);
    CLI::App& check = *command.add_subcommand("check", "Compare the scenes with their goldens");
    add_path_option(check, "--junit", add_golden_verb(check, call, check_goldens).junit,
                    "Write the results as JUnit XML");
}

}  // namespace mixdown::cli
