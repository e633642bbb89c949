#include "cli/render_command.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>

#include "audio/video.h"
#include "cli/commands.h"
#include "render/length.h"
#include "render/ruler.h"

namespace mixdown::cli {
namespace {

void check_order(const render::Order& order) {
    if (order.output.empty() && order.stems.empty() && order.report.empty() && order.plot.empty()) {
        throw InputError("there is nothing to write: give -o OUT.wav, or --live to listen");
    }
    if (order.stems == "-") throw InputError("--stems needs a folder: stems cannot go to standard output");
    if (!order.depfile.empty() && order.output == "-") throw InputError("--depfile needs -o with a file's name");
    if (!order.video.empty() && !audio::is_video_name(order.output)) {
        throw InputError("--video needs -o with a name that ends in .mp4, .mov or .mkv");
    }
    check_output_name(order);
}

/// The scene takes the picture's length, and its frame rate if it has none.
void follow_video(const std::filesystem::path& video, scene::Overrides& overrides) {
    const auto [rate, length] = audio::probe_video(video);
    overrides.fps = {rate.numerator, rate.denominator};
    // Rounding the last decimal up keeps a half frame a half, or just over.
    constexpr std::int64_t kDecimals = 1'000'000'000'000'000;
    const Int128 part =
        (Int128{length.numerator % length.denominator} * kDecimals + length.denominator - 1) / length.denominator;
    overrides.duration =
        fmt::format("{}.{:015}s", length.numerator / length.denominator, static_cast<std::int64_t>(part));
}

std::string summary(const scene::Score& score, const render::Order& order, const render::Delivered& delivered,
                    Seconds took) {
    const SampleRate rate = score.setup.rate;
    const std::filesystem::path& name = order.output.empty() || order.output == "-" ? order.scene : order.output;
    std::string line = fmt::format("{}: {}, {} Hz {}", name == "-" ? "mixdown" : name.string(),
                                   render::clock_text(order.range.size(), rate), rate.hz,
                                   score.mastering.channels == 1 ? "mono" : "stereo");
    if (delivered.lufs) line += fmt::format(", {:.1f} LUFS", *delivered.lufs);
    if (score.loudness) line += fmt::format(", gain {:+.2f} dB", delivered.outcome.loudness_gain.value);
    if (score.loudness && !delivered.lufs) line += fmt::format(" for {} LUFS", *score.loudness);
    if (delivered.stems > 0) line += ", " + counted(static_cast<std::int64_t>(delivered.stems), "stem");
    line +=
        took.value < 1 ? fmt::format(", in {:.0f} ms", 1000 * took.value) : fmt::format(", in {:.1f} s", took.value);
    const double speed = rate.seconds(order.range.size()).value / took.value;
    return speed < 2 ? line : line + fmt::format(" ({:.0f}x real time)", speed);
}

Exit render_files(const RenderOptions& options, Console& console) {
    const auto began = std::chrono::steady_clock::now();
    render::Order order = options.order;
    check_order(order);
    scene::Overrides overrides = options.overrides;
    if (!order.video.empty()) follow_video(order.video, overrides);

    audio::Library library;
    const auto score = load_scene(order.scene, overrides, library, console);
    order.length = render::length_of(*score);
    order.range = options.range.of(*score, order.length);
    order.progress = console.progress();
    order.warnings = console.warnings();
    console.enforce_strictness();

    const render::Delivered delivered = render::deliver(*score, library, order, [&](const render::Delivered& result) {
        console.warn(result.outcome.warnings, order.scene.string());
        console.enforce_strictness();
    });
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    console.say(summary(*score, order, delivered, {took.count()}));
    return Exit::done;
}

Exit render_or_play(const RenderOptions& options, Console& console) {
    return options.live.wanted ? play_live(options, console) : render_files(options, console);
}

void add_format_options(CLI::App& command, render::SoundFormat& format) {
    const auto choose = [&](const std::string& name) {
        const std::map<std::string, audio::Encoding> encodings{
            {"s16", audio::Encoding::s16}, {"s24", audio::Encoding::s24}, {"f32", audio::Encoding::f32}};
        const auto known = encodings.find(CLI::detail::to_lower(name));
        if (known == encodings.end()) throw InputError(fmt::format("--format takes s16, s24 or f32, not \"{}\"", name));
        format.encoding = known->second;
    };
    command.add_option_function<std::string>("--format", choose, "Default: s24, or s16 for an integer scene")
        ->type_name("s16|s24|f32");
    command.add_flag("--dither", format.dither, "Add seeded triangular dither to integer samples");
    command.add_flag("--raw", format.raw, "Write little-endian samples with no header");
}

}  // namespace

void check_output_name(const render::Order& order) {
    const std::string name = order.output.string();
    if (name == "-" && isatty(STDOUT_FILENO) == 1) {
        throw InputError("standard output is a terminal: send it to a pipe or a file, or give -o a name");
    }
    if (order.video.empty() && audio::is_video_name(order.output)) {
        throw InputError(fmt::format("\"{}\" is a video's name: give its picture with --video FILE", name));
    }
    const std::string extension = CLI::detail::to_lower(order.output.extension().string());
    for (const char* other : {".mp3", ".m4a", ".aac", ".opus", ".aif", ".aiff", ".caf", ".wma", ".webm", ".json"}) {
        if (extension == other) throw InputError(fmt::format("cannot write {} files: use .wav, .flac or .ogg", other));
    }
    if (order.format.raw && audio::container_for(order.output) != audio::Container::wav) {
        throw InputError(fmt::format("--raw cannot go into a {} file", extension));
    }
}

void add_render(CLI::App& app, Call& call) {
    CLI::App& command = *app.add_subcommand("render", "Write a scene's mix to a file, or play it");
    RenderOptions& options = call.bind(command, render_or_play);
    render::Order& order = options.order;
    add_path_option(command, "SCENE", order.scene, "The scene, or - for standard input")->required()->type_name("");
    add_path_option(command, "-o,--output", order.output, "A .wav, .flac or .ogg file, or - for standard output");
    add_format_options(command, order.format);
    add_range_options(command, options.range);
    add_path_option(command, "--stems", order.stems, "Write DIR/BUS.wav for each child of the master")
        ->type_name("DIR");
    add_path_option(command, "--report", order.report, "Write levels, inputs, cues and warnings as JSON");
    add_path_option(command, "--plot", order.plot, "Draw the mix as SVG");
    add_path_option(command, "--depfile", order.depfile, "List the scene's inputs for Make or Ninja")
        ->needs("--output");
    CLI::Option* video =
        add_path_option(command, "--video", order.video, "Put the mix under this picture, in -o OUT.mp4");
    add_console_options(command, call.console);
    add_live_options(command, options.live);
    add_scene_options(command, options.overrides);
    add_speed_options(command, order.speed);
    video->excludes("--from", "--to", "--duration", "--raw");
    command.footer("T is any time that a scene takes: 1.5, 250ms, 36f, 00:01:00:00, a marker.");
}

}  // namespace mixdown::cli
