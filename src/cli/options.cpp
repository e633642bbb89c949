#include "cli/options.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <charconv>

#include "kernels/target.h"

namespace mixdown::cli {
namespace {

constexpr std::uint64_t kLongestBlock = 1 << 20;

CLI::Option* add_time_option(CLI::App& command, const std::string& name, std::optional<std::string>& time,
                             const std::string& description) {
    return command
        .add_option_function<std::string>(
            name, [&time](const std::string& text) { time = text; }, description)
        ->type_name("T");
}

}  // namespace

CLI::Option* add_whole_option(CLI::App& command, const std::string& name, std::uint64_t least, std::uint64_t most,
                              std::function<void(std::uint64_t)> take, const std::string& description) {
    const auto read = [=, take = std::move(take)](const std::string& text) {
        std::uint64_t value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc() || end != text.data() + text.size() || value < least || value > most) {
            throw InputError(fmt::format("{} takes a whole number from {} to {}, not \"{}\"", name, least, most, text));
        }
        take(value);
    };
    return command.add_option_function<std::string>(name, read, description)->type_name("N");
}

CLI::Option* add_path_option(CLI::App& command, const std::string& name, Path& path, const std::string& description) {
    const auto read = [name, &path](const std::string& text) {
        if (text.empty()) throw InputError(fmt::format("{} is empty", name));
        path = path_of(text);
    };
    return command.add_option_function<std::string>(name, read, description)->type_name("FILE");
}

void add_paths(CLI::App& command, const std::string& name, std::vector<std::string>& paths,
               const std::string& description) {
    command.add_option(name, paths, description)->required()->type_name("")->take_all();
}

void add_range_options(CLI::App& command, jobs::RangeRequest& range) {
    add_time_option(command, "--from", range.from, "Start at this place in the full render");
    add_time_option(command, "--to", range.to, "End just before this place");
}

CLI::Option* add_each_option(CLI::App& command, Path& table) {
    return add_path_option(command, "--each", table, "Once for each row, with the columns as vars")->type_name("TABLE");
}

CLI::Option* add_media_option(CLI::App& command, scene::Overrides& overrides) {
    const auto read = [&](const std::vector<std::string>& folders) {
        for (const std::string& folder : folders) {
            if (folder.empty()) throw InputError("--media is empty");
            overrides.media.push_back(path_of(folder));
        }
    };
    return command
        .add_option_function<std::vector<std::string>>("--media", read,
                                                       "Look here for a timeline's files; may be repeated")
        ->type_name("DIR")
        ->allow_extra_args(false)
        ->take_all();
}

void add_scene_options(CLI::App& command, scene::Overrides& overrides) {
    const std::string group = "In place of the scene's";
    add_whole_option(
        command, "--seed", 0, UINT64_MAX, [&](std::uint64_t seed) { overrides.seed = seed; },
        "The seed of all noise, jitter and dither")
        ->group(group);
    add_time_option(command, "--duration", overrides.duration, "The exact length, such as 30s or 720f")->group(group);
    const auto read_channels = [&](const std::string& text) {
        overrides.channels = scene::channels_named(text);
        if (!overrides.channels) throw InputError(fmt::format("--channels takes 1, 2, 5.1 or 7.1, not \"{}\"", text));
    };
    command.add_option_function<std::string>("--channels", read_channels, "1, 2, 5.1 or 7.1")
        ->type_name("LAYOUT")
        ->group(group);
    const auto read_vars = [&](const std::vector<std::string>& pairs) {
        for (const std::string& pair : pairs) {
            const std::size_t equals = pair.find('=');
            if (equals == 0 || equals == std::string::npos) {
                throw InputError(fmt::format("--var takes NAME=VALUE, not \"{}\"", pair));
            }
            overrides.vars[pair.substr(0, equals)] = pair.substr(equals + 1);
        }
    };
    command.add_option_function<std::vector<std::string>>("--var", read_vars, "The value of ${NAME}; may be repeated")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false)
        ->take_all()
        ->group(group);
    add_media_option(command, overrides)->group(group);
}

void add_speed_options(CLI::App& command, render::SpeedOptions& speed) {
    const std::string group = "Speed (no value changes a bit)";
    add_whole_option(
        command, "--threads", 1, render::kMostThreads,
        [&](std::uint64_t threads) { speed.threads = static_cast<int>(threads); }, "Default: one for each core")
        ->group(group);
    add_whole_option(
        command, "--block", 1, kLongestBlock, [&](std::uint64_t frames) { speed.block = static_cast<Frames>(frames); },
        "Frames mixed at a time")
        ->group(group);
    const auto choose = [](const std::string& name) {
        if (kernels::use_target(CLI::detail::to_lower(name))) return;
        throw InputError(
            fmt::format("--simd: this CPU has no \"{}\"; it runs {}", name, fmt::join(kernels::targets(), ", ")));
    };
    command.add_option_function<std::string>("--simd", choose, "A SIMD target that \"mixdown info\" lists")
        ->type_name("NAME")
        ->group(group);
}

void add_console_options(CLI::App& command, Console& console) {
    command.add_flag("--strict", console.strict, "Treat a warning as an error");
    command.add_flag("-q,--quiet", console.quiet, "Show no message but errors");
}

}  // namespace mixdown::cli
