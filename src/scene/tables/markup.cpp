#include "scene/tables/markup.h"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"
#include "scene/tables/subtitles.h"

namespace mixdown::scene {
namespace {

/// No tag is longer, so a text of opening brackets takes linear time.
constexpr std::size_t kLongestTag = 1000;
constexpr std::size_t kLongestEntity = 10;

/// What stands between the first character of `text` and the next `close`.
std::optional<std::string_view> enclosed(std::string_view text, char close, std::size_t longest) {
    const std::size_t end = text.substr(0, longest).find(close);
    return end == std::string_view::npos ? std::nullopt : std::optional(text.substr(1, end - 1));
}

std::optional<std::string> text_of_tag(std::string_view inside) {
    constexpr std::array<std::string_view, 13> kStyles{"em", "strong", "b",    "i",    "u",  "s",   "c",
                                                       "v",  "font",   "lang", "ruby", "rt", "span"};
    if (subtitle_time(inside)) return "";
    if (inside.starts_with('/')) inside.remove_prefix(1);
    const std::string name = lower_case(inside.substr(0, inside.find_first_of(" \t./")));
    if (name == "br") return "\n";
    return std::ranges::count(kStyles, name) > 0 ? std::optional<std::string>("") : std::nullopt;
}

std::optional<std::string> text_of_entity(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 15> kEntities{{{"amp", "&"},
                                                                                       {"lt", "<"},
                                                                                       {"gt", ">"},
                                                                                       {"quot", "\""},
                                                                                       {"apos", "'"},
                                                                                       {"nbsp", "\u00a0"},
                                                                                       {"hellip", "…"},
                                                                                       {"ndash", "–"},
                                                                                       {"mdash", "—"},
                                                                                       {"lsquo", "‘"},
                                                                                       {"rsquo", "’"},
                                                                                       {"ldquo", "“"},
                                                                                       {"rdquo", "”"},
                                                                                       {"lrm", ""},
                                                                                       {"rlm", ""}}};
    for (const auto& [known, text] : kEntities) {
        if (name == known) return std::string(text);
    }
    if (!name.starts_with('#')) return std::nullopt;
    const bool hexadecimal = name.starts_with("#x") || name.starts_with("#X");
    name.remove_prefix(hexadecimal ? 2 : 1);
    std::uint32_t code = 0;
    const char* end = std::from_chars(name.data(), name.data() + name.size(), code, hexadecimal ? 16 : 10).ptr;
    const bool is_character = code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    if (end != name.data() + name.size() || !is_character) return std::nullopt;
    std::string text;
    utf8::append(code, std::back_inserter(text));
    return text;
}

}  // namespace

std::string without_overrides(std::string_view text, Braces braces) {
    std::string plain;
    while (!text.empty()) {
        const auto inside =
            text.starts_with(braces == Braces::all ? "{" : "{\\") ? enclosed(text, '}', kLongestTag) : std::nullopt;
        if (!inside) plain += text.front();
        text.remove_prefix(inside ? inside->size() + 2 : 1);
    }
    return plain;
}

std::string without_html(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const bool tag = text.front() == '<';
        std::optional<std::string_view> inside;
        if (tag || text.front() == '&') inside = enclosed(text, tag ? '>' : ';', tag ? kLongestTag : kLongestEntity);
        const std::optional<std::string> meant = !inside ? std::nullopt
                                                 : tag   ? text_of_tag(*inside)
                                                         : text_of_entity(*inside);
        plain += meant ? std::string_view(*meant) : text.substr(0, 1);
        text.remove_prefix(inside && meant ? inside->size() + 2 : 1);
    }
    return std::string(trimmed(plain));
}

}  // namespace mixdown::scene
