// Standard error, as a place for messages.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace mixdown::platform {

/// `text` is UTF-8. A failure is ignored, since there is nowhere to report it.
void write_message(std::string_view text);

/// Nothing unless standard error is a terminal that understands ANSI sequences.
std::optional<std::size_t> terminal_columns();

}  // namespace mixdown::platform
