// "mixdown render --live".
#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>

#include "cli/console.h"
#include "live/device.h"

namespace mixdown::cli {

struct RenderOptions;

struct LiveOptions {
    bool wanted = false;
    live::DeviceRequest device;  ///< Its rate will be the scene's.
    double volume = 1;
    std::filesystem::path control;
    std::filesystem::path record;
};

/// After the command's other options, some of which it excludes.
void add_live_options(CLI::App& command, LiveOptions& options);

Exit play_live(const RenderOptions& options, Console& console);

}  // namespace mixdown::cli
