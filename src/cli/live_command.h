// "mixdown render --live".
#pragma once

#include <CLI/CLI.hpp>

#include "cli/console.h"
#include "facade/live_session.h"

namespace mixdown::cli {

/// Returns --live. It comes after the command's other options, some of which it excludes.
CLI::Option* add_live_options(CLI::App& command, facade::LiveRequest& live);

Exit play_live(const facade::Request& request, const facade::LiveRequest& live, Console& console);
Exit watch_live(const facade::Request& request, const facade::LiveRequest& live, Console& console);

}  // namespace mixdown::cli
