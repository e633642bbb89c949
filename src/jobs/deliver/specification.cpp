#include "jobs/deliver/specification.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "jobs/deliver/scene_metadata.h"
#include "report/levels.h"
#include "report/ruler.h"

namespace mixdown::jobs {
namespace {

constexpr Seconds kLongestAcxFile{120 * 60};
constexpr SampleRate kAcxRate{44'100};
constexpr int kLeastAcxBitrate = 192'000;

Fault miss_at(const scene::SceneSpot& spot, const std::string& message, std::optional<Frame> frame = {}) {
    Fault miss = fault_at(spot, message, Severity::miss);
    miss.frame = frame;
    return miss;
}

std::string reading_in_words(const mastering::LevelKind& kind, const mastering::Reading& reading, SampleRate rate) {
    using enum mastering::Level;
    if (!reading.value) {
        return kind.needs_scene               ? R"(null, since there is too little speech on the bus "dialog")"
               : kind.level == noise_floor_db ? "null, since no half second is free of digital silence"
                                              : "null, since the sound is too quiet or too short to have one";
    }
    const std::string figure = fmt::format("{:.2f} {}", *reading.value, kind.unit);
    if (kind.level == dialog_lufs) return figure + " while dialog speaks";
    if (!reading.at) return kind.unit == "s" ? figure : figure + " over the whole file";
    const std::string time = report::clock_text(rate.frames(*reading.at), rate);
    if (!reading.line.empty()) return fmt::format("{} for {} at {}", figure, in_quotes(reading.line), time);
    return figure + (kind.level == noise_floor_db ? " in the half second from " : " at ") + time;
}

}  // namespace

std::string length_in_words(Frames frames, SampleRate rate) {
    const double value = rate.seconds(frames).value;
    return value < 0.001 ? counted(frames, "frame") : fmt::format("{:.3f} s", value);
}

std::vector<Fault> missed_levels(const scene::Expectations& expect, const mastering::Levels& levels, Frames length,
                                 SampleRate rate) {
    const scene::Limits limits = expect.limits(levels, rate.seconds(length));
    std::vector<Fault> misses;
    for (const mastering::LevelKind& kind : mastering::kLevelKinds) {
        const std::optional<scene::ExpectedRange>& limit = limits[kind.level];
        const mastering::Reading& reading = levels[kind.level];
        const bool lacks_lines = kind.level == mastering::Level::dialog_lead && levels.speech_share == 0;
        if (!limit || (report::meets(kind.level, reading, *limit) && !lacks_lines)) continue;
        const bool is_edge = kind.level == mastering::Level::head || kind.level == mastering::Level::tail;
        misses.push_back(miss_at(
            limit->spot,
            fmt::format("{} is {}, and must be {}{}{}", kind.key, reading_in_words(kind, reading, rate),
                        report::limit_in_words(*limit), limit->standard.empty() ? "" : " for " + limit->standard,
                        is_edge ? ": trim the room tone there, or lay more" : ""),
            reading.at ? std::optional(rate.frames(*reading.at)) : std::nullopt));
    }
    return misses;
}

std::vector<Fault> missed_length_and_rate(const scene::Expectations& expect, Frames length, SampleRate rate) {
    const auto clock = [&](Frame frame) { return report::clock_text(frame, rate); };
    const bool acx = expect.follows(scene::LevelStandard::acx);
    std::vector<Fault> misses;
    std::optional<scene::ExpectedRange> wanted = expect.duration;
    if (!wanted && acx && expect.standard) wanted = {0, kLongestAcxFile.value, expect.standard->spot, " for acx"};
    if (wanted) {
        const Frames least = rate.frames({wanted->least.value_or(0)});
        const Frames most = rate.frames({wanted->most.value_or(0)});
        if (length < least || length > most)
            misses.push_back(miss_at(wanted->spot,
                                     fmt::format("duration is {}, and must be from {} to {}{}: it is {} too {}",
                                                 clock(length), clock(least), clock(most), wanted->standard,
                                                 length_in_words(std::max(least - length, length - most), rate),
                                                 length < least ? "short" : "long"),
                                     std::min(length, most)));
    }
    if (acx && expect.standard && rate != kAcxRate)
        misses.push_back(
            miss_at(expect.standard->spot, fmt::format("rate is {}, and must be {} for acx", rate.hz, kAcxRate.hz)));
    return misses;
}

std::vector<Fault> missed_coding(const scene::Expectations& expect, const audio::Coding& coding) {
    if (!expect.standard || !expect.follows(scene::LevelStandard::acx) || coding.lossless ||
        coding.mp3_bitrate >= kLeastAcxBitrate)
        return {};
    return {miss_at(expect.standard->spot,
                    fmt::format("bitrate is {}, and a lossy file must be MP3 at a constant {}k or more for acx",
                                coding.mp3_bitrate ? fmt::format("{}k", *coding.mp3_bitrate / 1000)
                                                   : "variable, or not that of an MP3",
                                kLeastAcxBitrate / 1000))};
}

}  // namespace mixdown::jobs
