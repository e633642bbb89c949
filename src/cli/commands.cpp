#include "cli/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "jobs/load/sound_files.h"
#include "jobs/options/option_reader.h"
#include "platform/file.h"

namespace mixdown::cli {
namespace {

/// CLI11 only collects each option's text. The table's reader checks it.
CLI::Option* declare(CLI::App& command, const jobs::Option& option) {
    std::string names =
        option.flags.empty() ? option.spelled(jobs::Interface::command_line) : std::string(option.flags);
    std::ranges::replace(names, ' ', ',');
    const std::string help = fmt::format("{}{}", option.help, option.repeats() ? "; may be repeated" : "");
    CLI::Option* declared =
        option.type == jobs::Option::Type::flag ? command.add_flag(names) : command.add_option(names);
    if (option.type != jobs::Option::Type::flag) declared->type_name(std::string(option.value_name));
    return declared->description(help)->group(std::string(option.group))->take_all();
}

}  // namespace

jobs::SceneSource source_of(const std::vector<std::string>& operands) {
    jobs::SceneSource source{.file = path_of(operands.front())};
    if (operands.size() > 1 && !jobs::is_sound_file(source.file) &&
        (source.file == "-" || platform::status_of(source.file)))
        throw InputError(fmt::format("\"{}\" is one argument too many; the output goes after -o", operands[1]));
    for (const std::string& operand : std::span(operands).subspan(1)) source.more_sounds.push_back(path_of(operand));
    return source;
}

CLI::App& Call::add(CLI::App& parent, const std::string& name, const std::string& help, jobs::Commands which,
                    const Operands& operands, Body body) {
    const jobs::OptionReader blank(which, jobs::Interface::command_line);
    const auto declared = std::make_shared<std::vector<std::pair<const jobs::Option*, const CLI::Option*>>>();
    const auto given = std::make_shared<std::vector<std::string>>();
    const auto run = [this, blank, declared, given, operands, body] {
        jobs::OptionReader reader = blank;
        for (const auto& [option, parsed] : *declared) {
            std::span texts = parsed->results();
            if (!option->repeats() && !texts.empty()) texts = texts.last(1);
            for (const std::string& text : texts) reader.give(*option, text);
        }
        if (std::ssize(*given) < operands.count)
            throw InputError(fmt::format("expected {}", lower_case(operands.help)));
        if (std::ranges::count(*given, "") > 0) throw InputError(operands.name + " is empty");
        const Arguments arguments{std::move(reader).finish(), *given};
        console.quiet = arguments.quiet;
        console.strict = arguments.request.strict;
        return body(arguments, console);
    };
    CLI::App& added = *parent.add_subcommand(name, help);
    added.footer("")->callback([this, run] { command = run; });
    if (!operands.name.empty()) {
        CLI::Option* positional =
            added.add_option(operands.name, *given, operands.help)->required()->type_name("")->take_all();
        if (operands.count > 0) positional->expected(operands.count)->allow_extra_args(false);
    }
    for (const jobs::Option* option : blank.offered()) declared->emplace_back(option, declare(added, *option));
    return added;
}

}  // namespace mixdown::cli
