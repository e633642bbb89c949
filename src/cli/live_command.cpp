#include "cli/live_command.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/watch_console.h"
#include "jobs/live/live_watch.h"
#include "live/devices.h"
#include "platform/signals.h"
#include "report/ruler.h"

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
