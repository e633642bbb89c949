#include "golden/outline.h"

#include <fmt/format.h>

#include <algorithm>

#include "render/cues.h"

namespace mixdown::golden {
namespace {

OutlineItem event_item(const scene::Score& score, std::uint32_t tag) {
    const scene::WrittenFields written = score.written_event(tag);
    OutlineItem item{.kind = "event", .times = 0, .fields = {written.begin(), written.end()}};
    for (const char* verb : {"play", "music", "tone", "stream"}) {
        if (!item.fields.contains(verb)) continue;
        item.kind = "cue";
        item.name = item.fields.at(verb);
    }
    if (item.kind == "event") {
        item.times = 1;
        for (const auto& [key, value] : written) {
            if (scene::names_a_verb(key)) item.name = fmt::format("{} {}", key, value);
        }
    }
    if (auto id = item.fields.extract("id")) item.name = std::move(id.mapped());
    return item;
}

/// What the scene's keys have come to: its joins, and how long it waits. No key is spelled like these.
void add_timing(OutlineItem& item, const render::Cue& cue, SampleRate rate) {
    constexpr std::size_t kMostListed = 4;
    if (cue.delay > 0) item.fields["held back"] = fmt::format("{:.3f} s", rate.seconds(cue.delay).value);
    if (render::joins_of(cue, rate).empty()) return;
    const render::CueTiming timing(cue, rate);
    const std::vector<render::CuePart>& parts = timing.parts();
    std::string joins;
    for (std::size_t next = 1; next < std::min(parts.size(), kMostListed + 1); ++next)
        joins +=
            fmt::format("{}{:.3f} to {:.3f}", next > 1 ? ", " : "", parts[next - 1].to.value, parts[next].from.value);
    const bool edited = item.fields.contains("stretch") && item.fields.at("stretch") == "edit";
    item.fields[edited ? "splices" : "cuts"] =
        parts.size() > kMostListed + 1 ? fmt::format("{} in all, the first from {}", parts.size() - 1, joins) : joins;
}

}  // namespace

Outline outline_of(const scene::Score& score, Frames length) {
    Outline items;
    for (std::uint32_t tag = 0; tag < score.event_count(); ++tag) items.push_back(event_item(score, tag));
    for (const render::Cue& cue : render::cues_of(score, length, {0, length})) {
        OutlineItem& item = items.at(cue.tag);
        if (item.times++ == 0) {
            item.start = cue.frames.begin;
            add_timing(item, cue, score.setup.rate);
        }
        const bool cut_off = cue.frames.end >= length && cue.natural_end > length;
        item.end = cut_off ? std::nullopt : std::optional(cue.frames.end);
    }
    for (const scene::Marker& marker : score.markers)
        items.push_back({"marker", marker.name, std::max<Frame>(marker.at, 0)});
    for (const scene::WrittenObject& object : score.written_objects())
        items.push_back(
            {.kind = object.kind, .name = object.name, .fields = {object.fields.begin(), object.fields.end()}});
    std::ranges::sort(items);
    return items;
}

}  // namespace mixdown::golden
