#include <fmt/core.h>

#include <chrono>

#include "audio/ffmpeg/video.h"
#include "cli/batch_console.h"
#include "cli/commands.h"
#include "cli/live_command.h"
#include "cli/options.h"
#include "cli/watch_console.h"
#include "jobs/batch/batch_render.h"
#include "jobs/deliver/file_names.h"
#include "jobs/deliver/render.h"
#include "jobs/watch/watch.h"
#include "platform/threads.h"
#include "report/layout_name.h"
#include "report/ruler.h"

namespace mixdown::cli {
namespace {

struct RenderCall {
    jobs::Request request;
    jobs::RenderOutputs outputs;
    Path each;
    bool watch = false;
    jobs::LiveRequest live;
    const CLI::Option* live_flag = nullptr;
};

void check_output_name(const RenderCall& call) {
    const jobs::RenderOutputs& outputs = call.outputs;
    if (outputs.mix == "-" && platform::File::standard(platform::StandardStream::output).is_terminal()) {
        throw InputError("standard output is a terminal: send it to a pipe or a file, or give -o a name");
    }
    jobs::check_output_name(call.request, outputs);
}

void check_outputs(const RenderCall& call) {
    const jobs::RenderOutputs& outputs = call.outputs;
    if (outputs.mix.empty() && outputs.stems.empty() && outputs.report.empty() && outputs.plot.empty()) {
        throw InputError("there is nothing to write: give -o OUT.wav, or --live to listen");
    }
    if (outputs.stems == "-") throw InputError("--stems needs a folder: stems cannot go to standard output");
    if (!outputs.depfile.empty() && outputs.mix == "-") throw InputError("--depfile needs -o with a file's name");
    if (outputs.keep_sound && !audio::is_video_name(outputs.mix)) {
        throw InputError("--keep-sound needs -o with a name that ends in .mp4, .mov or .mkv");
    }
    check_output_name(call);
}

/// Such as "192k" or "192000".
int read_bitrate(const std::string& text) {
    const bool thousands = text.ends_with('k') || text.ends_with('K');
    const double bits =
        to_number(text.substr(0, text.size() - (thousands ? 1 : 0))).value_or(0) * (thousands ? 1000 : 1);
    if (bits < 1000 || bits > 1e7)
        throw InputError("--bitrate takes bits a second, such as 192k, not " + in_quotes(text));
    return static_cast<int>(math::nearest(bits));
}

std::string summary(const RenderCall& call, const jobs::RenderResult& result, Seconds took) {
    const Path& mix = call.outputs.mix;
    const Path& name = mix.empty() || mix == "-" ? call.request.scene.file : mix;
    std::string line = fmt::format("{}: {}, {} Hz {}", name == "-" ? "mixdown" : text_of(name),
                                   report::clock_text(result.range.size(), result.rate), result.rate.hz,
                                   report::layout_name(result.channels));
    if (call.outputs.audition.narrows()) line += ", " + call.outputs.audition.text();
    if (result.lufs) line += fmt::format(", {:.1f} LUFS", *result.lufs);
    if (result.target_lufs) line += fmt::format(", gain {:+.2f} dB", result.loudness_gain.value);
    if (result.target_lufs && !result.lufs) line += fmt::format(" for {} LUFS", *result.target_lufs);
    if (result.delivered_lufs && result.delivered_true_peak) {
        line += fmt::format(", delivered at {:.1f} LUFS and {:.1f} dBTP", *result.delivered_lufs,
                            result.delivered_true_peak->value);
    }
    if (result.stems > 0) line += ", " + counted(static_cast<std::int64_t>(result.stems), "stem");
    line +=
        took.value < 1 ? fmt::format(", in {:.0f} ms", 1000 * took.value) : fmt::format(", in {:.1f} s", took.value);
    const double speed = result.rate.seconds(result.range.size()).value / took.value;
    return speed < 2 ? line : line + fmt::format(" ({:.0f}x real time)", speed);
}

Exit render_files(const RenderCall& call, Console& console) {
    const auto began = std::chrono::steady_clock::now();
    check_outputs(call);
    const jobs::RenderResult result = jobs::render_scene(console.connect(call.request), call.outputs);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    console.say(summary(call, result, {took.count()}));
    return Exit::done;
}

Exit watch_files(const RenderCall& call, Console& console) {
    using Clock = std::chrono::steady_clock;
    const jobs::RenderOutputs& outputs = call.outputs;
    check_outputs(call);
    for (const Path& output : {outputs.mix, outputs.report, outputs.plot, outputs.depfile}) {
        if (output == "-") throw InputError("--watch replaces its outputs, so none can go to standard output");
    }
    std::optional<WatchConsole> watching;
    jobs::Watch watch(console.connect(call.request),
                      {[&] { return watching->goes_on(); },
                       [&](const std::exception_ptr& failure) { watching->show_failure(failure); }});
    watching.emplace(console, call.request.scene.file);
    watch.run([&](const std::shared_ptr<jobs::SceneVersion>& version) {
        const jobs::RenderResult result = jobs::render_job(version->job(), outputs);
        const std::chrono::duration<double> took = Clock::now() - watch.attempt_began();
        console.say(summary(call, result, {took.count()}));
    });
    return Exit::done;
}

Exit render_rows(const RenderCall& call, Console& console) {
    check_outputs(call);
    BatchConsole rows(console);
    const jobs::Batch batch(console.connect(call.request), jobs::read_batch_table(call.each), rows.observer());
    Seconds sound;
    jobs::render_batch(batch, call.outputs, [&](const jobs::RenderResult& result) {
        sound.value += result.rate.seconds(result.range.size()).value;
    });
    const Exit status = rows.finish();
    console.say(rows.summary(
        fmt::format("rendered ({} of sound)", report::clock_text(math::nearest(sound.value), SampleRate{1}, 0))));
    return status;
}

Exit render_or_play(const RenderCall& call, Console& console) {
    if (!call.each.empty()) return render_rows(call, console);
    if (call.live_flag->count() == 0) return (call.watch ? watch_files : render_files)(call, console);
    if (!platform::kCanPlayLive)
        throw InputError("--live does not work in Node: use the Debian package, or the one for Windows");
    check_output_name(call);
    jobs::LiveRequest live = call.live;
    live.mix = call.outputs.mix;
    live.format = call.outputs.format;
    live.audition = call.outputs.audition;
    return (call.watch ? watch_live : play_live)(console.connect(call.request), live, console);
}

void add_format_options(CLI::App& command, jobs::SoundFormat& format) {
    const auto choose = [&](const std::string& name) {
        format.encoding = jobs::encoding_named(name);
        if (!format.encoding) throw InputError(fmt::format("--format takes s16, s24 or f32, not \"{}\"", name));
    };
    command.add_option_function<std::string>("--format", choose, "Default: s24, or s16 for an integer scene")
        ->type_name("s16|s24|f32");
    command.add_flag("--dither", format.dither, "Add seeded triangular dither to integer samples");
    command.add_flag("--raw", format.raw, "Write little-endian samples with no header");
    const auto take_bitrate = [&](const std::string& text) { format.bitrate = read_bitrate(text); };
    command.add_option_function<std::string>("--bitrate", take_bitrate, "Of MP3, AAC or Opus, such as 128k")
        ->type_name("RATE")
        ->needs("--output");
    command.add_option("--language", format.language, "Tag the mix with a language, such as eng")
        ->type_name("CODE")
        ->needs("--output");
}

/// It comes after the live options and --each.
void add_audition_options(CLI::App& command, RenderCall& call) {
    const std::string group = "Audition";
    render::AuditionRequest& audition = call.outputs.audition;
    for (CLI::Option* option :
         {command.add_option("--solo", audition.solo, "Hear only this bus, and the returns it feeds; may be repeated"),
          command.add_option("--mute", audition.mute, "Leave out this bus and its sends; may be repeated")}) {
        option->type_name("BUS")->allow_extra_args(false)->take_all()->group(group);
    }
    command.add_flag("--watch", call.watch, "Do it again whenever the scene or one of its files is saved")
        ->excludes("--each", "--control", "--record")
        ->group(group);
}

}  // namespace

void add_render(CLI::App& app, Call& call) {
    CLI::App& command = *app.add_subcommand("render", "Write a scene's mix to a file, or play it");
    RenderCall& options = call.bind(command, render_or_play);
    jobs::RenderOutputs& outputs = options.outputs;
    jobs::Request& request = options.request;
    add_path_option(command, "SCENE", request.scene.file, "The scene, or - for standard input")
        ->required()
        ->type_name("");
    add_path_option(command, "-o,--output", outputs.mix, "A .wav, .flac, .ogg, .mp3, .m4a, .m4b or .opus file, or -");
    add_format_options(command, outputs.format);
    add_range_options(command, request.range);
    add_path_option(command, "--stems", outputs.stems, "Write DIR/BUS.wav for each child of the master")
        ->type_name("DIR");
    command.add_flag("--stems-limited", outputs.stems_limited, "Give each stem the limiter's gain too")
        ->needs("--stems");
    add_path_option(command, "--report", outputs.report, "Write levels, inputs, cues and warnings as JSON");
    add_path_option(command, "--plot", outputs.plot, "Draw the mix as SVG, or as a page that plays it: FILE.html");
    add_path_option(command, "--depfile", outputs.depfile, "List the scene's inputs for Make or Ninja")
        ->needs("--output");
    CLI::Option* video =
        add_path_option(command, "--video", request.video, "Follow this picture, and with -o OUT.mp4 go under it");
    command.add_flag("--keep-sound", outputs.keep_sound, "Keep the video's sound tracks, after the mix")->needs(video);
    add_console_options(command, call.console);
    options.live_flag = add_live_options(command, options.live);
    add_each_option(command, options.each)->excludes("--live");
    add_audition_options(command, options);
    add_scene_options(command, request.overrides);
    add_speed_options(command, request.speed);
    video->excludes("--duration");
    command.footer("T is any time that a scene takes: 1.5, 250ms, 36f, 00:01:00:00, a marker.");
}

}  // namespace mixdown::cli
