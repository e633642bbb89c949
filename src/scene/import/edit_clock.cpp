#include "scene/import/edit_clock.h"

#include <map>

#include "scene/import/notation.h"

namespace mixdown::scene::otio {
namespace {

/// How many clips have each rate.
struct RateCensus {
    std::map<Rational, std::int64_t> picture;
    std::map<Rational, std::int64_t> sound;
};

bool is_frame_rate(const Rational& rate) { return !(rate < 1) && !(Rational(1000) < rate); }

void count_rates(Node item, bool sound, RateCensus& census, const ImportLog& log) {
    if (schema_of(item) == "Clip") {
        const Node length = member(item, "source_range", "duration");
        if (number_in(member(length, "value")).value_or(0) == 0) return;
        const Rational rate = read_rate(length, log);
        // Sound that is counted in seconds says nothing of a picture.
        if (is_frame_rate(rate) && !(sound && rate == 1)) ++(sound ? census.sound : census.picture)[rate];
        return;
    }
    const Node kind = member(item, "kind");
    for (const Node child : member(item, "children"))
        count_rates(child, kind ? string_in(kind) == "Audio" : sound, census, log);
}

std::optional<Rational> commonest_rate(Node tracks, const ImportLog& log) {
    RateCensus census;
    count_rates(tracks, false, census, log);
    const auto& counts = census.picture.empty() ? census.sound : census.picture;
    if (counts.empty()) return std::nullopt;
    return std::max_element(counts.begin(), counts.end(),
                            [](const auto& a, const auto& b) { return a.second < b.second; })
        ->first;
}

/// How many of a timecode's last fields are zero, up to the minutes.
int roundness(std::string_view timecode) {
    int fields = 0;
    for (; fields < 3 && timecode.ends_with("00"); ++fields) timecode.remove_suffix(3);
    return fields;
}

/// The format has no such flag, but a timeline starts on a round timecode: 107,892 frames can only mean 01:00:00;00.
bool is_drop_frame(Node timeline, const Rational& fps, std::int64_t start_frame) {
    if (fps != Rational(30'000, 1001) && fps != Rational(60'000, 1001)) return false;
    const std::string_view stated = string_in(member(timeline, "metadata", "fcp_xml", "timecode", "displayformat"));
    if (!stated.empty()) return stated == "DF";
    return roundness(timecode_text(start_frame, fps, true)) > roundness(timecode_text(start_frame, fps, false));
}

}  // namespace

void read_edit_clock(Node timeline, Node tracks, Edit& edit, ImportLog& log) {
    const Node start = member(timeline, "global_start_time");
    if (number_in(member(start, "rate")).value_or(0) > 0) edit.fps = read_rate(start, log);
    if (!edit.fps || !is_frame_rate(*edit.fps)) edit.fps = commonest_rate(tracks, log);
    if (!start || !edit.fps) return;

    const Rational seconds = read_moment(timeline, "global_start_time", log);
    if (seconds < 0 || !(seconds < Rational(100 * 3600)))
        return log.warn(start, "no timecode can label this start, so the timeline's timecodes count from 00:00:00:00");
    edit.start_frame = (seconds * *edit.fps).nearest();
    edit.drop_frame = is_drop_frame(timeline, *edit.fps, *edit.start_frame);
}

}  // namespace mixdown::scene::otio
