// "mixdown render --live".
#pragma once

#include <CLI/CLI.hpp>

#include "cli/console.h"
#include "jobs/live/live_session.h"

namespace mixdown::cli {

/// Returns --live. It comes after the command's other options, some of which it excludes.
CLI::Option* add_live_options(CLI::App& command, jobs::LiveRequest& live);

Exit play_live(const jobs::Request& request, const jobs::LiveRequest& live, Console& console);
Exit watch_live(const jobs::Request& request, const jobs::LiveRequest& live, Console& console);

}  // namespace mixdown::cli
