#include "scene/tables/subtitles.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace mixdown::scene {
namespace {

std::string seconds_text(Milliseconds time) {
    std::string text = fmt::format("{}.{:03}", time / 1000, time % 1000);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

/// The line on which numbers that rise throughout first skip one, or 0.
std::uint32_t first_gap(const std::vector<Subtitle>& subtitles) {
    std::uint32_t gap = 0;
    std::optional<double> last;
    for (const Subtitle& subtitle : subtitles) {
        const std::optional<double> number = is_digits(subtitle.number) ? to_number(subtitle.number) : std::nullopt;
        if (!number || (last && *number <= *last)) return 0;
        if (gap == 0 && last && *number > *last + 1) gap = subtitle.line;
        last = number;
    }
    return gap;
}

}  // namespace

bool is_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

std::optional<Milliseconds> subtitle_time(std::string_view text) {
    const std::size_t mark = std::min(text.find_first_of(",."), text.size());
    std::string decimals(text.substr(std::min(mark + 1, text.size())));
    if (!decimals.empty() && !is_digits(decimals)) return std::nullopt;
    decimals.resize(3, '0');
    text = text.substr(0, mark);

    std::int64_t seconds = 0;
    int parts = 0;
    for (bool more = true; more; ++parts) {
        const std::string_view digits = text.substr(0, text.find(':'));
        if (!is_digits(digits) || digits.size() > 4 || parts == 3) return std::nullopt;
        const int part = std::stoi(std::string(digits));
        if (parts > 0 && part > 59) return std::nullopt;
        seconds = 60 * seconds + part;
        more = digits.size() < text.size();
        text.remove_prefix(more ? digits.size() + 1 : 0);
    }
    if (parts < 2) return std::nullopt;
    return 1000 * seconds + std::stoi(decimals);
}

void add_subtitles(const std::vector<Subtitle>& subtitles, const Rational& origin, Table& table) {
    for (const std::string_view name : {"start", "length", "text"}) table.add_column(name, 1);
    for (const std::string_view name : {"end", "number"}) table.add_yielding_column(name);
    table.note_gap(first_gap(subtitles));

    Milliseconds zero = (origin * 1000).nearest();
    if (subtitles.empty() || subtitles.front().start < zero) zero = 0;
    if (zero > 0) table.remark(Severity::note, subtitles.front().line, "these subtitles count from the start timecode");

    for (const Subtitle& subtitle : subtitles) {
        if (subtitle.end < subtitle.start)
            table.refuse(subtitle.line, fmt::format("subtitle {} ends before it starts", table.rows() + 1));
        if (subtitle.start < zero)
            table.refuse(subtitle.line,
                         "this subtitle lies before the start timecode, from which the first one counts");
        table.add_row(subtitle.line);
        std::size_t column = 0;
        for (const std::string& text :
             {seconds_text(subtitle.start - zero), seconds_text(subtitle.end - subtitle.start), subtitle.text,
              seconds_text(subtitle.end - zero), subtitle.number}) {
            table.add_cell(column++, {text});
        }
    }
}

}  // namespace mixdown::scene
