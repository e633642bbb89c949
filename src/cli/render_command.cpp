#include <fmt/core.h>

#include <chrono>

#include "cli/batch_console.h"
#include "cli/commands.h"
#include "cli/live_command.h"
#include "cli/watch_console.h"
#include "jobs/batch/batch_render.h"
#include "jobs/batch/tracks.h"
#include "jobs/deliver/render.h"
#include "jobs/watch/watch.h"
#include "platform/threads.h"
#include "report/ruler.h"

namespace mixdown::cli {
namespace {

std::string summary(const Arguments& call, const jobs::RenderResult& result, Seconds took) {
    const Path mix = call.outputs.first_mix();
    const Path& name = mix.empty() || mix == "-" ? call.request.scene.file : mix;
    std::string line =
        fmt::format("{}: {}, {} Hz {}", name == "-" ? "mixdown" : text_of(name),
                    report::clock_text(result.range.size(), result.rate), result.rate.hz, result.layout.name());
    if (call.outputs.audition.narrows()) line += ", " + call.outputs.audition.text();
    if (result.lufs) line += fmt::format(", {:.1f} LUFS", *result.lufs);
    if (result.target_lufs) line += fmt::format(", gain {:+.2f} dB", result.loudness_gain.value);
    if (result.target_lufs && !result.lufs) line += fmt::format(" for {} LUFS", *result.target_lufs);
    if (result.delivered_lufs && result.delivered_true_peak) {
        line += fmt::format(", delivered at {:.1f} LUFS and {:.1f} dBTP", *result.delivered_lufs,
                            result.delivered_true_peak->value);
    }
    if (call.outputs.mixes.size() > 1) line += ", " + counted(std::ssize(call.outputs.mixes), "file");
    if (result.stems > 0) line += ", " + counted(static_cast<std::int64_t>(result.stems), "stem");
    line +=
        took.value < 1 ? fmt::format(", in {:.0f} ms", 1000 * took.value) : fmt::format(", in {:.1f} s", took.value);
    const double speed = result.rate.seconds(result.range.size()).value / took.value;
    return speed < 2 ? line : line + fmt::format(" ({:.0f}x real time)", speed);
}

Exit render_files(const Arguments& call, Console& console) {
    const auto began = std::chrono::steady_clock::now();
    const jobs::RenderResult result = jobs::render_scene(console.connect(call.request), call.outputs);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    console.say(summary(call, result, {took.count()}));
    return Exit::done;
}

Exit watch_files(const Arguments& call, Console& console) {
    using Clock = std::chrono::steady_clock;
    std::optional<WatchConsole> watching;
    jobs::Watch watch(console.connect(call.request),
                      {[&] { return watching->goes_on(); },
                       [&](const std::exception_ptr& failure) { watching->show_failure(failure); }});
    watching.emplace(console, call.request.scene.file);
    watch.run([&](const std::shared_ptr<jobs::SceneVersion>& version) {
        const jobs::RenderResult result = jobs::render_job(version->job(), call.outputs);
        const std::chrono::duration<double> took = Clock::now() - watch.attempt_began();
        console.say(summary(call, result, {took.count()}));
    });
    return Exit::done;
}

Exit render_rows(const Arguments& call, Console& console) {
    BatchConsole rows(console);
    const jobs::Batch batch(console.connect(call.request), jobs::read_batch_table(call.each), rows.observer());
    Seconds sound;
    jobs::write_batch(batch, call.outputs, [&](jobs::Job& job, const jobs::RenderOutputs& outputs) -> jobs::RowEnding {
        return [&sound, result = jobs::render_job(job, outputs)] {
            sound.value += result.rate.seconds(result.range.size()).value;
        };
    });
    const Exit status = rows.finish();
    console.say(rows.summary(
        fmt::format("rendered ({} of sound)", report::clock_text(math::nearest(sound.value), SampleRate{1}, 0))));
    return status;
}

Exit render_video_tracks(const Arguments& call, Console& console) {
    BatchConsole rows(console);
    const bool written = jobs::render_tracks(console.connect(call.request), call.tracks, call.outputs, rows.observer());
    const Exit status = rows.finish();
    console.say(rows.summary("rendered") + (written ? ", as the tracks of " : ", so there is no new ") +
                text_of(call.outputs.first_mix()));
    return status;
}

Exit render_or_play(const Arguments& arguments, Console& console) {
    Arguments call = arguments;
    call.request.scene = source_of(arguments.operands);
    if (!call.plays && call.outputs.writes_nothing())
        throw InputError("there is nothing to write: give -o OUT.wav, or --live to listen");
    if (!call.tracks.empty()) return render_video_tracks(call, console);
    if (!call.each.empty()) return render_rows(call, console);
    if (!call.plays) return (call.watch ? watch_files : render_files)(call, console);
    if (!platform::kCanPlayLive)
        throw InputError("--live does not work in Node: use the Debian package, or the one for Windows");
    jobs::LiveRequest live = call.live;
    live.mix = call.outputs.first_mix();
    live.format = call.outputs.format;
    live.audition = call.outputs.audition;
    return (call.watch ? watch_live : play_live)(console.connect(call.request), live, console);
}

}  // namespace

void add_render(CLI::App& app, Call& call) {
    call.add(app, "render", "Write a scene's mix to a file, or play it", jobs::command::kRender,
             {"SCENE", "The scene, - for standard input, or sound files to mix"}, render_or_play)
        .footer("T is any time that a scene takes: 1.5, 250ms, 36f, 00:01:00:00, a marker.");
}

}  // namespace mixdown::cli
