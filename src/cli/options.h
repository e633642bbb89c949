// The options that several commands share.
#pragma once

#include <CLI/CLI.hpp>
#include <memory>
#include <optional>
#include <string>

#include "cli/console.h"
#include "render/speed.h"
#include "scene/compile/load.h"

namespace mixdown::cli {

void add_range_options(CLI::App& command, jobs::RangeRequest& range);

/// --each.
CLI::Option* add_each_option(CLI::App& command, Path& table);

/// --media.
CLI::Option* add_media_option(CLI::App& command, scene::Overrides& overrides);
/// --seed, --duration, --channels, --var and --media.
void add_scene_options(CLI::App& command, scene::Overrides& overrides);
/// --threads, --block and --simd. The last takes effect at once.
void add_speed_options(CLI::App& command, render::SpeedOptions& speed);
/// --strict and --quiet.
void add_console_options(CLI::App& command, Console& console);

/// An option for a whole number in decimal: CLI11's own would read 010 as 8, and -1 as 2^64 - 1.
CLI::Option* add_whole_option(CLI::App& command, const std::string& name, std::uint64_t least, std::uint64_t most,
                              std::function<void(std::uint64_t)> take, const std::string& description);
/// An option that names a file or a folder.
CLI::Option* add_path_option(CLI::App& command, const std::string& name, Path& path, const std::string& description);
/// One or more, as the command's arguments.
void add_paths(CLI::App& command, const std::string& name, std::vector<std::string>& paths,
               const std::string& description);

}  // namespace mixdown::cli
