// Says in a writer's terms why text is not JSON.
#pragma once

#include <string>
#include <string_view>

namespace mixdown::scene {

/// Empty unless the text is plainly not UTF-8 text at all.
std::string encoding_advice(std::string_view text);

/// The likely cause of the parser's `complaint` about the character at `offset`.
std::string syntax_advice(std::string_view text, std::size_t offset, std::string_view complaint);

std::string too_large();

}  // namespace mixdown::scene
