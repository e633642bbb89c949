// ASS and SSA: the `Dialogue:` lines of the [Events] section, whose fields its `Format:` line names.
#include <fmt/core.h>

#include "base/limits.h"
#include "base/text.h"
#include "scene/tables/markup.h"
#include "scene/tables/readers.h"
#include "scene/tables/subtitles.h"

namespace mixdown::scene {
namespace {

/// The last of `most` takes the rest, commas and all.
std::vector<std::string_view> comma_fields(std::string_view text, std::size_t most) {
    std::vector<std::string_view> fields;
    for (std::size_t comma = text.find(','); comma != std::string_view::npos && fields.size() + 1 < most;
         comma = text.find(',')) {
        fields.push_back(trimmed(text.substr(0, comma)));
        text.remove_prefix(comma + 1);
    }
    fields.push_back(trimmed(text));
    return fields;
}

/// \\N is a line break, and \\n and \\h are spaces.
std::string spoken_text(std::string_view field) {
    const std::string marked = without_overrides(field, Braces::all);
    std::string text;
    for (std::size_t at = 0; at < marked.size(); ++at) {
        const char next = marked[at + 1];
        const bool escape = marked[at] == '\\' && (next == 'N' || next == 'n' || next == 'h');
        text += !escape ? marked[at] : next == 'N' ? '\n' : ' ';
        at += escape ? 1 : 0;
    }
    return std::string(trimmed(text));
}

}  // namespace

std::vector<Subtitle> read_substation(std::string_view text, const Table& table) {
    std::string format = "layer,start,end,style,name,marginl,marginr,marginv,effect,text";
    std::vector<Subtitle> subtitles;
    bool in_events = false;
    bool has_events = false;
    for (std::uint32_t line = 1; !text.empty(); ++line) {
        const std::string_view content = trimmed(take_line(text));
        if (content.starts_with('[')) in_events = folded(content) == "[events]";
        has_events = has_events || in_events;
        const std::size_t colon = content.find(':');
        const std::string kind = folded(content.substr(0, colon));
        if (kind.starts_with("dialogue") && (kind != "dialogue" || colon == std::string_view::npos))
            table.refuse(line, R"(this subtitle does not start with "Dialogue:")");
        if (kind == "format" && in_events) format = folded(content.substr(colon + 1));
        if (kind != "dialogue") continue;

        const std::vector<std::string_view> names = comma_fields(format, limits::kColumns);
        const std::vector<std::string_view> fields = comma_fields(content.substr(colon + 1), names.size());
        const auto field = [&](std::string_view name) {
            const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
            if (index >= fields.size()) table.refuse(line, fmt::format("this subtitle has no field for its {}", name));
            return fields[index];
        };
        const auto time = [&](std::string_view name) {
            const std::optional<Milliseconds> read = subtitle_time(field(name));
            if (!read) table.refuse(line, in_quotes(field(name)) + " is not a subtitle's time, such as 0:00:01.50");
            return *read;
        };
        subtitles.push_back(
            {line, std::to_string(subtitles.size() + 1), time("start"), time("end"), spoken_text(field("text"))});
    }
    if (!has_events && subtitles.empty()) table.refuse(0, "this file has no subtitle: it has no [Events] section");
    return subtitles;
}

}  // namespace mixdown::scene
