// What the command line says of itself.
#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace mixdown::cli {

/// Sets the look of the help of `app`, and of the commands that are added to it afterward.
void style_help(CLI::App& app);

/// What was wrong with a call that `app` has failed to parse, and what may have been meant.
std::string explain_call(const CLI::App& app, const CLI::ParseError& error);

}  // namespace mixdown::cli
