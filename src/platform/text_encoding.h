#pragma once

#include <string>
#include <string_view>

namespace mixdown::platform {

struct DecodedText {
    std::string utf8;      ///< Up to the first bytes that are not valid in the encoding.
    bool complete = true;  ///< There were none.
};

/// `encoding` is a name such as "UTF-8" or "UTF-16".
DecodedText decode_text(std::string_view bytes, const char* encoding);

}  // namespace mixdown::platform
