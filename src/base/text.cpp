#include "base/text.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <utf8.h>
#include <algorithm>
#include <array>
#include <cmath>

namespace mixdown {
namespace {

constexpr std::size_t kLongestCompared = 100;

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::array<std::array<std::size_t, kLongestCompared + 1>, 3> rows{};
    for (std::size_t i = 0; i <= a.size(); ++i) {
        auto& row = rows[i % 3];
        const auto& above = rows[(i + 2) % 3];
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) row[j] = std::min(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a.size() % 3][b.size()];
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return result;
}

std::string folded(std::string_view text) {
    std::string result = lower_case(text);
    std::erase_if(result, is_space);
    return result;
}

std::string in_quotes(std::string_view text) {
    std::size_t shown = 200;
    if (text.size() <= shown) return '"' + std::string(text) + '"';
    while (shown > 0 && (static_cast<unsigned char>(text[shown]) & 0xc0) == 0x80) --shown;  // Not inside a character.
    return '"' + std::string(text.substr(0, shown)) + "...\"";
}

std::string printable(std::string_view text) {
    std::string shown;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        shown += code < ' ' || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
    }
    return shown;
}

std::string valid_utf8(std::string_view text) {
    // UTF8-CPP 3.2.1 throws for a sequence that the end cuts short, so the end is moved.
    std::string valid = utf8::replace_invalid(std::string(text) + ' ');
    valid.pop_back();
    return valid;
}

std::u16string to_utf16(std::string_view text) { return utf8::utf8to16(valid_utf8(text)); }

std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words;
    while (!text.empty()) {
        words.push_back(text.substr(0, text.find(' ')));
        text.remove_prefix(std::min(words.back().size() + 1, text.size()));
    }
    return words;
}

bool has_word(std::string_view text, std::string_view word) { return std::ranges::count(words_of(text), word) > 0; }

std::string alternatives(std::span<const std::string_view> words) {
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i)
        text.append(i == 0 ? "" : i + 1 == words.size() ? " or " : ", ").append(words[i]);
    return text;
}

std::string counted(std::int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<double> to_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const char* const begin = std::to_address(text.begin());
    const char* const end = begin + text.size();
    // Not every standard library has from_chars() for doubles, and strtod() follows the locale.
    const fast_float::from_chars_result result = fast_float::from_chars(begin, end, value);
    if (result.ec != std::errc{} || result.ptr != end || !std::isfinite(value)) return std::nullopt;
    const bool too_small = value == 0 && text.find_first_of("123456789") < text.find_first_of("eE");
    if (too_small) return std::nullopt;
    return value + 0.0;  // No negative zero.
}

std::string typing_advice(std::string_view text) {
    const std::size_t comma = text.find(',');
    if (comma > 0 && comma < text.size() && is_digit(text[comma - 1])) return "; write a decimal point, not a comma";
    const bool dash = text.find("\u2212") != std::string_view::npos || text.find("\u2013") != std::string_view::npos;
    return dash ? "; write the minus sign as a plain hyphen" : "";
}

NearMiss::NearMiss(std::string_view typed)
    : typed_(folded(typed)), distance_(std::min<std::size_t>(typed_.size() / 3, 3) + 1) {}

void NearMiss::consider(std::string_view name) {
    if (comparisons_left_ == 0 || std::max(name.size(), typed_.size()) > kLongestCompared) return;
    --comparisons_left_;
    const std::string candidate = folded(name);
    std::size_t distance = edit_distance(typed_, candidate);
    // A name that only lacks its ending, as "threshold" for "threshold_db" or "hit" for "hit.wav", is near too.
    const bool lacks_ending = candidate.starts_with(typed_ + '_') || candidate.starts_with(typed_ + '.');
    if (lacks_ending && best_.empty()) distance = std::min(distance, distance_ - 1);
    if (distance >= distance_) return;
    distance_ = distance;
    best_ = name;
}

std::string NearMiss::advice() const { return best_.empty() ? "" : "; did you mean " + in_quotes(best_) + "?"; }

}  // namespace mixdown
