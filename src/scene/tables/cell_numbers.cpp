#include "scene/tables/cell_numbers.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace mixdown::scene {
namespace {

using namespace std::string_view_literals;

constexpr std::array kSpaces{" "sv, "\t"sv, "\n"sv, "\u00a0"sv, "\u202f"sv, "\u200b"sv, "\ufeff"sv};
constexpr std::array kMinusSigns{"-"sv, "\u2212"sv};
/// Besides the point and the comma.
constexpr std::array kGroupMarks{" "sv, "\u00a0"sv, "\u202f"sv, "'"sv, "\u2019"sv};

template <std::size_t kCount>
bool take_any(std::string_view& text, const std::array<std::string_view, kCount>& starts) {
    const auto found = std::ranges::find_if(starts, [&](std::string_view start) { return text.starts_with(start); });
    if (found != starts.end()) text.remove_prefix(found->size());
    return found != starts.end();
}

/// A number cut at its marks: "-1.234,5 dB" has the runs 1, 234 and 5, the marks ".," and the unit "dB".
struct WrittenNumber {
    std::string_view sign;
    std::vector<std::string_view> runs;
    std::string marks;  ///< A space stands for each of kGroupMarks.
    std::string_view unit;

    /// Whether the first `count` runs are grouped in threes, by one mark.
    [[nodiscard]] bool grouped(std::size_t count) const {
        if (count > 1 && (runs[0].size() > 3 || runs[0].front() == '0')) return false;
        for (std::size_t run = 1; run < count; ++run) {
            if (runs[run].size() != 3 || marks[run - 1] != marks[0]) return false;
        }
        return true;
    }

    [[nodiscard]] bool may_be_whole() const { return grouped(runs.size()); }
    [[nodiscard]] bool may_have_decimals() const {
        return !marks.empty() && marks.back() != ' ' && marks.find(marks.back()) == marks.size() - 1 &&
               grouped(runs.size() - 1);
    }
};

std::optional<WrittenNumber> written_number(std::string_view text) {
    WrittenNumber number;
    if (take_any(text, kMinusSigns)) {
        number.sign = "-";
    } else if (take_any(text, std::array{"+"sv})) {
        number.sign = "+";
    }
    for (;;) {
        const std::string_view run = text.substr(0, text.find_first_not_of("0123456789"));
        if (run.empty()) return std::nullopt;
        number.runs.push_back(run);
        text.remove_prefix(run.size());
        std::string_view after = text;
        const char mark = take_any(after, std::array{"."sv, ","sv}) ? text.front()
                          : take_any(after, kGroupMarks)            ? ' '
                                                                    : '\0';
        if (mark == '\0' || after.empty() || !is_digit(after.front())) break;
        number.marks += mark;
        text = after;
    }
    number.unit = without_padding(text);
    const bool plain_unit = number.unit.size() <= 5 && number.unit.find_first_of(" .,:;") == std::string_view::npos;
    return plain_unit ? std::optional(number) : std::nullopt;
}

}  // namespace

std::string_view without_padding(std::string_view cell) {
    while (take_any(cell, kSpaces)) {
    }
    for (std::size_t had = 0; had != cell.size();) {
        had = cell.size();
        for (const std::string_view space : kSpaces) {
            if (cell.ends_with(space)) cell.remove_suffix(space.size());
        }
    }
    return cell;
}

bool shows_decimal_comma(std::string_view cell) {
    if (cell.find(',') == std::string_view::npos) return false;
    const std::optional<WrittenNumber> number = written_number(cell);
    return number && number->marks.ends_with(',') && number->may_have_decimals() && !number->may_be_whole();
}

std::optional<std::string> in_plain_digits(std::string_view cell, DecimalMark mark) {
    const std::optional<WrittenNumber> number = written_number(cell);
    if (!number || (!number->may_be_whole() && !number->may_have_decimals())) return std::string(cell);
    const bool decimals = number->may_have_decimals();
    const DecimalMark against = number->marks == "," ? DecimalMark::point : DecimalMark::comma;
    if (decimals && number->may_be_whole() && mark == against) return std::nullopt;

    std::string plain(number->sign);
    for (std::size_t run = 0; run < number->runs.size(); ++run)
        plain.append(decimals && run + 1 == number->runs.size() ? "." : "").append(number->runs[run]);
    return plain.append(number->unit);
}

std::optional<bool> truth_of(std::string_view cell) {
    const std::string word = folded(cell);
    if (word == "true" || word == "yes" || word == "1") return true;
    if (word == "false" || word == "no" || word == "0") return false;
    return std::nullopt;
}

}  // namespace mixdown::scene
