// Each command declares itself and its options, and if it is the one that was called, leaves its body in the Call.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>

#include "cli/console.h"

namespace mixdown::cli {

struct Call {
    Console& console;
    std::function<Exit()> command;

    /// Returns the options that `body` will be given, for `subcommand` to fill in.
    template <typename Options>
    Options& bind(CLI::App& subcommand, Exit (*body)(const Options&, Console&)) {
        auto options = std::make_shared<Options>();
        subcommand.footer("");
        subcommand.callback(
            [this, options, body] { command = [this, options, body] { return body(*options, console); }; });
        return *options;
    }
};

void add_render(CLI::App& app, Call& call);
void add_check(CLI::App& app, Call& call);
void add_hash(CLI::App& app, Call& call);
void add_golden(CLI::App& app, Call& call);
void add_import(CLI::App& app, Call& call);
void add_diff(CLI::App& app, Call& call);
void add_schema(CLI::App& app, Call& call);
void add_info(CLI::App& app, Call& call);

}  // namespace mixdown::cli
