// Takes the styling out of a subtitle's text. What only looks like markup, such as "a < b", stays.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mixdown::scene {

/// In ASS, all that stands in braces is styling or a comment. SubRip borrows only the tags, such as {\an8}.
enum class Braces : std::uint8_t { all, with_backslash };
std::string without_overrides(std::string_view text, Braces braces);

/// Drops the tags of SubRip and WebVTT, and spells out their entities.
std::string without_html(std::string_view text);

}  // namespace mixdown::scene
