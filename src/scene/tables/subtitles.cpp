// SubRip and WebVTT differ little: in both, a line with an arrow starts a cue, and an empty line ends its text.
#include <fmt/core.h>
#include <utility>

#include "base/text.h"
#include "scene/tables/readers.h"

namespace mixdown::scene {
namespace {

using Milliseconds = std::int64_t;

constexpr std::string_view kArrow = "-->";

bool is_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

/// [H:]MM:SS, and then up to three decimals after a comma or a point.
std::optional<Milliseconds> subtitle_time(std::string_view text) {
    const std::size_t mark = std::min(text.find_first_of(",."), text.size());
    std::string decimals(text.substr(std::min(mark + 1, text.size())));
    if (decimals.size() > 3) return std::nullopt;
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
    if (parts < 2 || !is_digits(decimals)) return std::nullopt;
    return 1000 * seconds + std::stoi(decimals);
}

std::string seconds_text(Milliseconds time) {
    std::string text = fmt::format("{}.{:03}", time / 1000, time % 1000);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

std::string_view first_word(std::string_view text) {
    text = trimmed(text);
    return text.substr(0, text.find_first_of(" \t"));
}

class SubtitleReader {
public:
    explicit SubtitleReader(Table& table) : table_(table) {
        for (const std::string_view name : {"start", "length", "text"}) table.add_column(name, 1);
    }

    void read(std::string_view text) {
        for (std::uint32_t line = 1; !text.empty(); ++line) {
            const std::string_view content = trimmed(take_line(text));
            std::string_view ahead = text;
            const bool labels_a_cue = is_timing(trimmed(take_line(ahead))) && (after_blank_ || is_digits(content));
            if (is_timing(content)) {
                start_cue(content, line);
            } else if (!content.empty() && !labels_a_cue) {
                add_text(content, line);
            }
            after_blank_ = content.empty();
        }
        end_cue();
        if (table_.rows() == 0 && has_stray_text_)
            table_.refuse(0, "this file has no subtitle: no line has times and an arrow");
    }

private:
    enum Column : std::uint8_t { start_column, length_column, text_column };

    static bool is_timing(std::string_view line) {
        return line.find(kArrow) != std::string_view::npos && (is_digit(line.front()) || line.front() == '-');
    }

    void start_cue(std::string_view timing, std::uint32_t line) {
        end_cue();
        const std::size_t arrow = timing.find(kArrow);
        const std::optional<Milliseconds> start = subtitle_time(trimmed(timing.substr(0, arrow)));
        const std::optional<Milliseconds> end = subtitle_time(first_word(timing.substr(arrow + kArrow.size())));
        if (!start || !end) refuse_timing(timing, line);
        if (*end < *start) table_.refuse(line, fmt::format("subtitle {} ends before it starts", table_.rows() + 1));
        table_.add_row(line);
        table_.add_cell(start_column, {seconds_text(*start)});
        table_.add_cell(length_column, {seconds_text(*end - *start)});
        in_cue_ = true;
    }

    void add_text(std::string_view content, std::uint32_t line) {
        const std::string_view word = first_word(content);
        // A cue that is lost to a damaged arrow would give every later line the wrong number.
        if (word.size() > 8 && subtitle_time(word) && std::ranges::count(content, ':') > std::ranges::count(word, ':'))
            refuse_timing(content, line);
        const bool starts_other_block = word == "WEBVTT" || word == "NOTE" || word == "STYLE" || word == "REGION";
        if (after_blank_ && starts_other_block) {
            end_cue();
        } else if (in_cue_) {
            words_.append(words_.empty() ? "" : "\n").append(content);
        } else if (after_blank_) {
            has_stray_text_ = true;
        }
    }

    void end_cue() {
        if (std::exchange(in_cue_, false)) table_.add_cell(text_column, {std::exchange(words_, "")});
    }

    [[noreturn]] void refuse_timing(std::string_view timing, std::uint32_t line) const {
        table_.refuse(line, in_quotes(timing) + " is not a subtitle's times, such as 00:00:01,500 --> 00:00:03,000");
    }

    Table& table_;
    std::string words_;
    bool in_cue_ = false;
    bool after_blank_ = true;
    bool has_stray_text_ = false;
};

}  // namespace

void read_subtitles(std::string_view text, Table& table) { SubtitleReader(table).read(text); }

}  // namespace mixdown::scene
