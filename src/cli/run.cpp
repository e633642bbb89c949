#include "cli/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "cli/commands.h"
#include "cli/help.h"
#include "platform/signals.h"

namespace mixdown::cli {
namespace {

/// "mixdown SCENE -o OUT" stands for "mixdown render SCENE -o OUT".
void supply_command(const CLI::App& app, std::vector<std::string>& arguments) {
    if (arguments.empty()) throw InputError("name a command or a scene; \"mixdown --help\" shows how");
    const std::string& first = arguments.front();
    if (first == "help") {
        arguments.erase(arguments.begin());
        arguments.emplace_back("--help");
        return;
    }
    if (first == "-h" || first == "--help" || first == "--version") return;
    std::string names;
    for (const CLI::App* command : app.get_subcommands({})) {
        if (command->get_name() == first) return;
        names += (names.empty() ? "" : ", ") + command->get_name();
    }
    std::error_code ignored;
    if (first.find_first_of("-./") == std::string::npos && !std::filesystem::exists(path_of(first), ignored)) {
        throw InputError(fmt::format("\"{}\" is neither a command nor a scene; the commands are {}", first, names));
    }
    arguments.insert(arguments.begin(), "render");
}

Exit parse_and_run(std::vector<std::string> arguments, Console& console) {
    CLI::App app("Renders a JSON timeline to a sound file, with the same bits on every machine.", "mixdown");
    style_help(app);
    app.set_version_flag("--version", "mixdown " MIXDOWN_VERSION, "Print the version");
    app.require_subcommand(1);
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app.footer(
        "\"mixdown SCENE -o OUT.wav\" is short for \"mixdown render SCENE -o OUT.wav\".\n"
        "\"mixdown COMMAND --help\" lists a command's options.\n\n"
        "Exit status: 0 done; 1 no match; 2 the call or an input is at fault;\n3 the output or the device failed.");

    Call call{console};
    for (const auto add : {add_render, add_check, add_plan, add_measure, add_hash, add_golden, add_import, add_diff,
                           add_schema, add_info})
        add(app, call);
    supply_command(app, arguments);
    std::reverse(arguments.begin(), arguments.end());  // As CLI11 takes them.
    try {
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text, text);
        console.print(text.str());
        return Exit::done;
    } catch (const CLI::ParseError& error) {
        throw InputError(explain_call(app, error));
    }
    return call.command();
}

}  // namespace

Exit run(std::vector<std::string> arguments) {
    platform::prepare_program();
    Console console;
    return console.guard([&] { return parse_and_run(std::move(arguments), console); });
}

}  // namespace mixdown::cli
