// Reading words and numbers as people type them, and quoting them back.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mixdown {

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
constexpr bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

std::string_view trimmed(std::string_view text);
/// In lower case and without spaces: the form in which units and words are compared.
std::string folded(std::string_view text);
/// ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);
/// In double quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);
/// With control characters spelt out, so that a name can neither break a line nor drive the terminal.
std::string printable(std::string_view text);

/// With U+FFFD in place of whatever is not UTF-8.
std::string valid_utf8(std::string_view text);
std::u16string to_utf16(std::string_view text);

/// The parts of `text` between single spaces.
std::vector<std::string_view> words_of(std::string_view text);
bool has_word(std::string_view text, std::string_view word);
/// Such as "a, b or c".
std::string alternatives(std::span<const std::string_view> words);

/// Such as "1 scene" and "2 scenes".
std::string counted(std::int64_t count, std::string_view noun);

/// All of `text` as a finite number, with or without a plus sign.
std::optional<double> to_number(std::string_view text);
/// "; ..." if the text has a decimal comma or a typographic minus sign in it, else nothing.
std::string typing_advice(std::string_view text);

/// Finds the name that a misspelt one probably stands for.
class NearMiss {
public:
    explicit NearMiss(std::string_view typed);

    /// Of equally near names, the first wins.
    void consider(std::string_view name);
    /// `; did you mean "NAME"?`, or nothing.
    [[nodiscard]] std::string advice() const;

private:
    std::string typed_;
    std::string best_;
    std::size_t distance_;
    int comparisons_left_ = 10'000;  ///< So that hundreds of faults among a million names stay quick.
};

}  // namespace mixdown
