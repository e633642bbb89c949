#include "cli/live_command.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/options.h"
#include "cli/watch_console.h"
#include "jobs/live/live_watch.h"
#include "live/devices.h"
#include "platform/signals.h"
#include "report/ruler.h"
#include "scene/format/quantities.h"

namespace mixdown::cli {
namespace {

/// Such as "[######    ] -24 dB": ten steps over 60 dB.
std::string level_text(float peak) {
    constexpr double kFloor = -60;
    const double level = peak > 0 ? Decibels::from_gain(peak).value : kFloor;
    if (level <= kFloor) return fmt::format("[{:10}]{:7}", "", "");
    return fmt::format("[{:<10}] {:3.0f} dB", std::string(math::ceil(10 * (1 - level / kFloor)), '#'), level);
}

/// The status line, with meters that fall slowly enough to be read: about 25 dB a second.
class LiveStatusLine {
public:
    std::string update(const jobs::LiveStatus& status) {
        for (std::size_t side = 0; side < meters_.size(); ++side) {
            meters_[side] = std::max(status.peaks[side], 0.9F * meters_[side]);
        }
        return fmt::format("{}{}  L {}  R {}  {}", report::clock_text(status.heard, status.rate, 1),
                           status.end ? " / " + report::clock_text(*status.end, status.rate, 1) : "",
                           level_text(meters_[0]), level_text(meters_[1]), counted(status.underruns, "underrun"));
    }

private:
    std::array<float, 2> meters_{};
};

}  // namespace

CLI::Option* add_live_options(CLI::App& command, jobs::LiveRequest& live) {
    const auto set_volume = [&](const std::string& text) {
        const std::optional<double> gain = scene::read_gain(text);
        if (!gain)
            throw InputError(
                fmt::format("--volume takes a gain from 0 to 10, such as 0.5, -6dB or 50%, not \"{}\"", text));
        live.volume = *gain;
    };
    const auto set_buffer = [&](std::uint64_t frames) { live.device.buffer = static_cast<Frames>(frames); };

    CLI::Option* flag = command.add_flag("--live")->description("Play it on a device; -o then saves what was played");
    flag->group("Live")->excludes("--stems", "--report", "--plot", "--depfile", "--video");
    for (CLI::Option* option : {
             command.add_option("--device", live.device.name, "One that \"mixdown info\" lists, or a part of its name")
                 ->type_name("NAME"),
             add_whole_option(command, "--buffer", live::kBufferSizes.begin, live::kBufferSizes.end - 1, set_buffer,
                              "Frames that the device takes at a time. Default: 512")
                 ->type_name("FRAMES"),
             command
                 .add_option_function<std::string>("--volume", set_volume, "A gain after the mix, on the device only")
                 ->type_name("GAIN"),
             add_path_option(command, "--control", live.control,
                             "Take further events as JSON Lines; - is standard input"),
             add_path_option(command, "--record", live.record, "Write a scene that replays the performance")
                 ->excludes("--from", "--to"),
         }) {
        option->group("Live")->needs(flag);
    }
    return flag;
}

Exit play_live(const jobs::Request& request, const jobs::LiveRequest& live, Console& console) {
    // Until the sound starts, Ctrl-C ends the program as usual.
    std::optional<platform::FirstInterrupt> interrupt;
    LiveStatusLine line;
    const jobs::LiveResult result = jobs::play_live(request, live, [&](const jobs::LiveStatus& status) {
        if (!interrupt) interrupt.emplace();
        console.status(line.update(status));
        return !interrupt->came();
    });

    for (const auto& [source, counters] : result.streams) {
        console.say(fmt::format("stream {}: {} consumed, {} starved", source, counted(counters.consumed, "frame"),
                                counters.starved));
    }
    const Path& scene = request.scene.file;
    console.say(fmt::format("{}: played {} on {}, {}", scene == "-" ? "mixdown" : text_of(scene),
                            report::clock_text(result.played, result.rate), live::describe_device(live.device.name),
                            counted(result.underruns, "underrun")));
    return Exit::done;
}

Exit watch_live(const jobs::Request& request, const jobs::LiveRequest& live, Console& console) {
    WatchConsole watching(console, request.scene.file);
    LiveStatusLine line;
    const std::string scene = text_of(request.scene.file);
    jobs::LiveWatchObserver observer;
    observer.on_status = [&](const std::optional<jobs::LiveStatus>& status) {
        if (status) console.status(line.update(*status));
        return watching.goes_on();
    };
    observer.on_playing = [&](Frame from, SampleRate rate) {
        console.say(fmt::format("{}: playing from {}", scene, report::clock_text(from, rate)));
    };
    observer.on_end = [&] { console.say(scene + ": played to the end; the next save plays it again"); };
    observer.on_failure = [&](const std::exception_ptr& failure) { watching.show_failure(failure); };
    jobs::watch_live(request, live, observer);
    return Exit::done;
}

}  // namespace mixdown::cli
