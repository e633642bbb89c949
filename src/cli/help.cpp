#include "cli/help.h"

#include <fmt/core.h>

#include "base/text.h"

namespace mixdown::cli {
namespace {

/// An option shows its names and its value, and none of the parser's rules about it.
class PlainHelp final : public CLI::Formatter {
public:
    std::string make_option_name(const CLI::Option* option, bool positional) const override {
        const auto& letters = option->get_snames();
        return (positional || letters.empty() ? "" : "-" + letters.front() + ", ") + option->get_name();
    }

    std::string make_option_opts(const CLI::Option* option) const override {
        return option->get_type_size() == 0 ? "" : " " + option->get_type_name();
    }

    std::string make_usage(const CLI::App* app, std::string name) const override {
        return "\n" + Formatter::make_usage(app, std::move(name));
    }

    std::string make_help(const CLI::App* app, std::string name, CLI::AppFormatMode mode) const override {
        std::string help =
            CLI::detail::find_and_replace(Formatter::make_help(app, std::move(name), mode), "\n\n\n", "\n\n");
        if (help.ends_with("\n\n")) help.pop_back();
        return help;
    }
};

std::string explain_extra(const CLI::App& command, const std::string& argument) {
    if (argument.size() < 2 || argument.front() != '-') {
        return fmt::format("\"{}\" is one argument too many", argument);
    }
    const std::string name = argument.substr(0, argument.find('='));
    NearMiss meant(name);
    for (const CLI::Option* option : command.get_options()) meant.consider(option->get_name());
    return fmt::format("{} has no option {}{}", command.get_name(), name, meant.advice());
}

}  // namespace

void style_help(CLI::App& app) {
    const auto style = std::make_shared<PlainHelp>();
    style->column_width(24);
    style->label("Positionals", "Arguments");
    style->label("SUBCOMMAND", "COMMAND");
    app.formatter(style);
    app.group("Commands");
    app.set_help_flag("-h,--help", "Print this help");
}

std::string explain_call(const CLI::App& app, const CLI::ParseError& error) {
    const CLI::App* command = &app;
    std::string call = "mixdown";
    while (!command->get_subcommands().empty()) {
        command = command->get_subcommands().front();
        call += " " + command->get_name();
    }
    std::string cause = error.what();
    if (command->get_require_subcommand_min() > 0) {
        cause = call + " needs a command:";
        for (const CLI::App* choice : command->get_subcommands({}))
            cause += (cause.ends_with(':') ? " " : " or ") + choice->get_name();
    } else if (const auto extras = command->remaining(); !extras.empty()) {
        const auto option =
            std::find_if(extras.begin(), extras.end(), [](const auto& extra) { return extra.starts_with("--"); });
        cause = explain_extra(*command, option == extras.end() ? extras.front() : *option);
    }
    return cause.ends_with('?') ? cause : fmt::format("{}; see \"{} --help\"", cause, call);
}

}  // namespace mixdown::cli
