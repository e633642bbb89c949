// SubRip and WebVTT differ little: in both, a line with an arrow starts a cue, and an empty line ends its text.
#include <fmt/core.h>

#include <array>
#include <utility>

#include "base/text.h"
#include "scene/tables/markup.h"
#include "scene/tables/readers.h"
#include "scene/tables/subtitles.h"

namespace mixdown::scene {
namespace {

constexpr std::string_view kArrow = "-->";

std::string_view first_word(std::string_view text) {
    text = trimmed(text);
    return text.substr(0, text.find_first_of(" \t"));
}

/// Takes the next line, without the marks of direction that right-to-left subtitles have in front.
std::string_view bare_line(std::string_view& text) {
    constexpr std::array<std::string_view, 5> kMarks{"\xe2\x80\x8e", "\xe2\x80\x8f", "\xe2\x80\xaa", "\xe2\x80\xab",
                                                     "\ufeff"};
    std::string_view line = trimmed(take_line(text));
    while (std::ranges::count(kMarks, line.substr(0, 3)) > 0) line = trimmed(line.substr(3));
    if (line.ends_with("\xe2\x80\xac")) line.remove_suffix(3);
    return line;
}

/// How many times with decimals the line seems to hold, however they are damaged. Words among them make it 0.
int count_times(std::string_view line) {
    const auto is_letter = [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; };
    int times = 0;
    for (std::size_t at = 0; at + 4 < line.size(); ++at) {
        const bool has_mark = line[at + 3] == ',' || line[at + 3] == '.';
        if (line[at] == ':' && is_digits(line.substr(at + 1, 2)) && has_mark && is_digit(line[at + 4])) ++times;
    }
    if (times == 0 && std::ranges::count(line, ':') >= 4) times = 2;
    const bool has_arrow = line.find("->") != std::string_view::npos;
    return has_arrow || std::ranges::count_if(line, is_letter) <= 1 ? times : 0;
}

class SubripReader {
public:
    explicit SubripReader(Table& table) : table_(table) {}

    std::vector<Subtitle> read(std::string_view text) && {
        std::string_view label;
        for (std::uint32_t line = 1; !text.empty(); ++line) {
            const std::string_view content = bare_line(text);
            std::string_view ahead = text;
            const std::string_view next = bare_line(ahead);
            lines_in_block_ = after_blank_ ? 1 : lines_in_block_ + 1;
            if (is_timing(content)) {
                start_cue(content, std::exchange(label, {}), line);
            } else if (!content.empty() && is_timing(next) && (after_blank_ || is_digits(content))) {
                label = content == "WEBVTT" ? "" : content;
            } else if (after_blank_ && is_next_number(content)) {
                // An empty line may have crept in before the times.
                if (!next.empty() || !is_timing(bare_line(ahead))) refuse_timing(next, line + 1);
                label = content;
            } else if (!content.empty()) {
                add_text(content, line);
            }
            after_blank_ = content.empty();
        }
        if (cues_.empty() && has_stray_text_)
            table_.refuse(0, "this file has no subtitle: no line has times and an arrow");
        for (Subtitle& cue : cues_) cue.text = without_html(without_overrides(cue.text, Braces::with_backslash));
        return std::move(cues_);
    }

private:
    static bool is_timing(std::string_view line) {
        return line.find(kArrow) != std::string_view::npos &&
               (is_digit(line.front()) || line.starts_with(kArrow) || (line.front() == '-' && is_digit(line[1])));
    }

    /// Whether it is the number that the next cue would have, which shows that a cue starts here.
    [[nodiscard]] bool is_next_number(std::string_view content) const {
        if (!is_digits(content)) return false;
        if (cues_.empty()) return true;
        const std::optional<double> last = to_number(cues_.back().number);
        return last && to_number(content) == *last + 1;
    }

    void start_cue(std::string_view timing, std::string_view label, std::uint32_t line) {
        const std::size_t arrow = timing.find(kArrow);
        const auto read_time = [&](std::string_view text) {
            const std::optional<Milliseconds> time = subtitle_time(text);
            if (!time) refuse_timing(timing, line);
            const std::size_t mark = text.find_first_of(",.");
            if (mark != std::string_view::npos && text.size() - mark != 4 && !std::exchange(warned_, true)) {
                table_.remark(Severity::warning, line,
                              fmt::format("the milliseconds of {} are not three digits, and are read as {:03}",
                                          in_quotes(text), *time % 1000));
            }
            return *time;
        };
        cues_.push_back({line, std::string(label), read_time(trimmed(timing.substr(0, arrow))),
                         read_time(first_word(timing.substr(arrow + kArrow.size())))});
        in_cue_ = true;
        in_remark_ = false;
        lines_in_block_ = 2;
    }

    /// A cue that is lost to a damaged line would give every later one the wrong take.
    [[nodiscard]] bool is_damaged_timing(std::string_view content) const {
        if (in_remark_) return false;
        return count_times(content) >= (lines_in_block_ <= 2 ? 1 : 2);
    }

    void add_text(std::string_view content, std::uint32_t line) {
        const std::string_view word = first_word(content);
        const bool starts_other_block =
            after_blank_ && (word == "WEBVTT" || word == "NOTE" || word == "STYLE" || word == "REGION");
        in_remark_ = starts_other_block ? word != "WEBVTT" : in_remark_ && !after_blank_;
        if (is_damaged_timing(content)) refuse_timing(content, line);
        if (starts_other_block) {
            in_cue_ = false;
        } else if (in_cue_) {
            std::string& words = cues_.back().text;
            words.append(words.empty() ? "" : "\n").append(content);
        } else if (after_blank_) {
            has_stray_text_ = true;
        }
    }

    [[noreturn]] void refuse_timing(std::string_view timing, std::uint32_t line) const {
        table_.refuse(line, in_quotes(timing) + " is not a subtitle's times, such as 00:00:01,500 --> 00:00:03,000");
    }

    Table& table_;
    std::vector<Subtitle> cues_;
    bool in_cue_ = false;
    bool after_blank_ = true;
    bool in_remark_ = false;
    int lines_in_block_ = 0;  ///< A cue's times count as two, with or without its label.
    bool has_stray_text_ = false;
    bool warned_ = false;
};

}  // namespace

std::vector<Subtitle> read_subrip(std::string_view text, Table& table) { return SubripReader(table).read(text); }

}  // namespace mixdown::scene
