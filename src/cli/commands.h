// Each command declares itself and its options, and if it is the one that was called, leaves its body in the Call.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "cli/console.h"
#include "jobs/options/option.h"

namespace mixdown::cli {

/// A command's arguments, and its options.
struct Arguments : jobs::Options {
    std::vector<std::string> operands;
};

/// One scene or timeline, or sound files. Throws InputError.
jobs::SceneSource source_of(const std::vector<std::string>& operands);

struct Call {
    using Body = Exit (*)(const Arguments&, Console&);

    /// What a command takes besides its options.
    struct Operands {
        std::string name;  ///< Empty if it takes none.
        std::string help;
        int count = 0;  ///< 0 for one or more.
    };

    Console& console;
    std::function<Exit()> command;

    /// Adds a command, with the options that the table has for it.
    CLI::App& add(CLI::App& parent, const std::string& name, const std::string& help, jobs::Commands which,
                  const Operands& operands, Body body);
};

void add_render(CLI::App& app, Call& call);
void add_check(CLI::App& app, Call& call);
void add_plan(CLI::App& app, Call& call);
void add_measure(CLI::App& app, Call& call);
void add_hash(CLI::App& app, Call& call);
void add_golden(CLI::App& app, Call& call);
void add_import(CLI::App& app, Call& call);
void add_diff(CLI::App& app, Call& call);
void add_schema(CLI::App& app, Call& call);
void add_info(CLI::App& app, Call& call);

}  // namespace mixdown::cli
