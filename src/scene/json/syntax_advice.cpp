#include "scene/json/syntax_advice.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "base/text.h"

namespace mixdown::scene {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
    for (const std::string_view start : starts) {
        if (text.starts_with(start)) return true;
    }
    return false;
}

/// The parser's own words, without its error number, its position and its echo of the input.
std::string bare_complaint(std::string_view complaint) {
    if (const std::size_t dash = complaint.find(" - "); dash != std::string_view::npos)
        complaint.remove_prefix(dash + 3);
    return std::string(complaint.substr(0, complaint.find("; last read")));
}

/// Whether `before` ends in digits, a comma and more digits.
bool ends_in_decimal_comma(std::string_view before) {
    const std::size_t comma = before.find_last_not_of("0123456789");
    return comma != std::string_view::npos && comma > 0 && before[comma] == ',' && is_digit(before[comma - 1]);
}

}  // namespace

std::string too_large() {
    return fmt::format("the scene is larger than {} MiB, which is the limit", limits::kSceneBytes >> 20);
}

std::string encoding_advice(std::string_view text) {
    const std::size_t zero = text.find('\0');
    if (starts_with_any(text, {"\xff\xfe", "\xfe\xff"}) || zero < 2)
        return "the text is UTF-16 or UTF-32; save it as UTF-8";
    if (zero != std::string_view::npos) return "not a JSON scene: the file holds binary data";
    return trimmed(text).empty() ? "not valid JSON: the text is empty" : "";
}

std::string syntax_advice(std::string_view text, std::size_t offset, std::string_view complaint) {
    const std::string_view here = text.substr(std::min(offset, text.size()));
    const std::string_view before = text.substr(0, offset);
    const auto says = [&](std::string_view words) { return complaint.find(words) != std::string_view::npos; };

    if (says("number overflow")) return "a number is too large";
    if (says("ill-formed UTF-8")) return "a string is not UTF-8; save the file as UTF-8";
    if (says("after backslash") || says("must be followed by 4 hex")) {
        return "a backslash in a string starts an escape; write paths with forward slashes";
    }
    if (says("control character U+000A") || says("control character U+000D")) return "a string lacks its closing quote";
    if (says("unexpected end of input")) return "the text ends early; a closing bracket or brace is missing";
    if (says("unexpected ']'; expected '[', '{', or a literal") || says("unexpected '}'; expected string literal")) {
        return "a trailing comma; remove the comma before the closing bracket or brace";
    }
    if (says("object key") && !here.empty() && is_digit(here.front()) && ends_in_decimal_comma(before)) {
        return "a decimal comma; write numbers with a point, as in 0.5";
    }
    if (starts_with_any(here, {"\u201c", "\u201d", "\u201e", "\u2018", "\u2019", "\u00ab", "\u00bb"})) {
        return "curly (smart) quotes; strings take straight double quotes";
    }
    if (here.starts_with("\u00a0")) return "a non-breaking space; use an ordinary one";
    if (starts_with_any(here, {"\u2212", "\u2013"})) return "a typographic dash; a minus sign is a plain hyphen";
    if (says("invalid literal")) {
        if (here.starts_with('\'')) return "single quotes; strings take double quotes";
        if (here.starts_with('`')) return "a Markdown code fence; remove the lines of backticks";
        if (here.starts_with('#')) return "comments start with //, not #";
        if (starts_with_any(here, {"True", "False", "None"}))
            return "write true, false and null in lower case, as JSON does";
        if (starts_with_any(here, {"NaN", "Infinity"})) return "NaN and Infinity are not numbers that JSON has";
        if (starts_with_any(here, {".", "+"})) return "a number starts with a digit or a minus sign, as in 0.5";
        return "keys, words and values with a unit need double quotes round them";
    }
    if (says("expected ']'") || says("expected '}'")) return bare_complaint(complaint) + "; is a comma missing?";
    return bare_complaint(complaint);
}

}  // namespace mixdown::scene
