#include <fmt/format.h>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "audio/codecs/versions.h"
#include "cli/commands.h"
#include "kernels/target.h"
#include "live/devices.h"

namespace mixdown::cli {
namespace {

using nlohmann::ordered_json;

ordered_json gather_info() {
    ordered_json libraries{{"highway", kernels::library_version()}};
    for (const auto& [name, version] : audio::library_versions()) libraries[name] = version;
    if (const auto version = live::backend_version()) libraries["rtaudio"] = *version;
    libraries["nlohmann_json"] =
        fmt::format("{}.{}.{}", NLOHMANN_JSON_VERSION_MAJOR, NLOHMANN_JSON_VERSION_MINOR, NLOHMANN_JSON_VERSION_PATCH);
    libraries["cli11"] = CLI11_VERSION;
    libraries["fmt"] = fmt::format("{}.{}.{}", FMT_VERSION / 10'000, FMT_VERSION / 100 % 100, FMT_VERSION % 100);
    return {{"version", MIXDOWN_VERSION},
            {"libraries", libraries},
            {"portable_vorbis", audio::decoders_are_portable()},
            {"simd", kernels::targets()},
            {"devices", live::list_devices()}};
}

std::string info_text(const ordered_json& info) {
    std::string text =
        fmt::format("mixdown {}\nsimd: {}\nlibraries:\n", MIXDOWN_VERSION, fmt::join(kernels::targets(), " "));
    for (const auto& [name, version] : info["libraries"].items())
        text += fmt::format("  {} {}\n", name, version.get<std::string>());
    text += "devices:\n";
    for (const auto& name : info["devices"]) text += fmt::format("  {}\n", printable(name.get<std::string>()));
    if (!audio::decoders_are_portable())
        text += "Vorbis, MP3 and Opus input is not portable: this build uses the system's decoders\n";
    return text;
}

Exit print_info(const Arguments& options, Console& console) {
    const ordered_json info = gather_info();
    console.print(options.json ? info.dump(2, ' ', false, ordered_json::error_handler_t::replace) + "\n"
                               : info_text(info));
    return Exit::done;
}

}  // namespace

void add_info(CLI::App& app, Call& call) {
    call.add(app, "info", "Print the version, libraries, SIMD targets and devices", jobs::command::kInfo, {},
             print_info);
}

}  // namespace mixdown::cli
