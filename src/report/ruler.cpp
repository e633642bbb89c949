#include "report/ruler.h"

#include <fmt/core.h>

#include "base/function_ref.h"

namespace mixdown::report {
namespace {

/// The smallest round number of seconds that is at least `least`.
std::int64_t round_seconds(double least) {
    for (const std::int64_t step : {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200}) {
        if (static_cast<double>(step) >= least) return step;
    }
    return 14'400;
}

/// Walks tick(first), tick(first + step)... where `first` is a multiple of `step` not past the range's beginning.
std::vector<Tick> walk(FrameRange range, double begin, std::int64_t step, FunctionRef<Tick(std::int64_t)> tick) {
    std::vector<Tick> found;
    for (std::int64_t index = math::floor(begin / static_cast<double>(step)) * step;; index += step) {
        Tick next = tick(index);
        if (next.at > range.end) return found;
        if (next.at >= range.begin && (found.empty() || next.at > found.back().at)) found.push_back(std::move(next));
    }
}

std::vector<Tick> clock_ticks(SampleRate rate, FrameRange range, double least_seconds) {
    std::int64_t step = 1000 * round_seconds(least_seconds);
    for (const std::int64_t milliseconds : {500, 200, 100, 50, 20, 10, 5, 2, 1}) {
        if (static_cast<double>(milliseconds) >= 1000 * least_seconds) step = milliseconds;
    }
    const int decimals = step >= 1000 ? 0 : step >= 100 ? 1 : step >= 10 ? 2 : 3;
    return walk(range, 1000 * rate.seconds(range.begin).value, step, [&](std::int64_t milliseconds) {
        return Tick{rate.milliseconds(milliseconds), clock_text(milliseconds, SampleRate{1000}, decimals)};
    });
}

std::vector<Tick> bar_ticks(const scene::Ruler& ruler, SampleRate rate, FrameRange range, double least_seconds) {
    const double beat = 60 / *ruler.bpm;
    if (least_seconds < beat / 4) return clock_ticks(rate, range, least_seconds);
    const std::int64_t bar = ruler.beats_per_bar;
    std::int64_t step = 1;
    while (static_cast<double>(step) * beat < least_seconds || (step < bar && bar % step != 0))
        step += step < bar ? 1 : step;
    return walk(range, rate.seconds(range.begin).value / beat, step, [&](std::int64_t beats) {
        return Tick{
            rate.frames({static_cast<double>(beats) * beat}),
            fmt::format("{}bar", beats / bar) + (beats % bar == 0 ? "" : fmt::format(" + {}beat", beats % bar))};
    });
}

std::vector<Tick> timecode_ticks(const scene::Ruler& ruler, SampleRate rate, FrameRange range, double least_seconds) {
    const double fps = ruler.fps->to_double();
    const std::int64_t nominal = std::max<std::int64_t>(math::nearest(fps), 1);
    const std::int64_t dropped = ruler.drop_frame ? nominal / 15 : 0;
    std::int64_t step = nominal * round_seconds(least_seconds);
    for (std::int64_t frames = nominal; frames >= 1; --frames) {
        if (nominal % frames == 0 && static_cast<double>(frames) >= least_seconds * fps) step = frames;
    }
    const double begin = static_cast<double>(ruler.start_video_frame) + rate.seconds(range.begin).value * fps;
    // The walk is over the numbers that timecodes spell, some of which drop-frame leaves out.
    return walk(range, begin, step, [&](std::int64_t number) {
        const std::int64_t minutes = number / (60 * nominal);
        if (minutes % 10 != 0) number = std::max(number, 60 * nominal * minutes + dropped);
        const std::int64_t frame = number - dropped * (minutes - minutes / 10) - ruler.start_video_frame;
        return Tick{rate.frames({static_cast<double>(frame) / fps}),
                    fmt::format("{:02}:{:02}:{:02}{}{:02}", minutes / 60, minutes % 60, number / nominal % 60,
                                ruler.drop_frame ? ';' : ':', number % nominal)};
    });
}

}  // namespace

std::string clock_text(Frame frame, SampleRate rate, int decimals) {
    const std::int64_t seconds = frame / rate.hz;
    std::string text = seconds < 3600 ? fmt::format("{}:{:02}", seconds / 60, seconds % 60)
                                      : fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (decimals > 0) text += fmt::format(".{:03}", frame % rate.hz * 1000 / rate.hz).substr(0, 1 + decimals);
    return text;
}

std::vector<Tick> ticks(const scene::Ruler& ruler, SampleRate rate, FrameRange range, int most) {
    const double least_seconds = rate.seconds(range.size()).value / most;
    if (ruler.fps) return timecode_ticks(ruler, rate, range, least_seconds);
    return ruler.bpm ? bar_ticks(ruler, rate, range, least_seconds) : clock_ticks(rate, range, least_seconds);
}

}  // namespace mixdown::report
