// Users' text, made safe for the formats that it goes into.
#pragma once

#include <string>
#include <string_view>

#include "base/fault.h"
#include "base/paths.h"

namespace mixdown::report {

/// A JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// For an element's text or a quoted attribute. What XML cannot hold becomes U+FFFD.
std::string xml_text(std::string_view text);

/// JSON for a script element, which no text in it can end.
std::string json_in_html(std::string_view json);

/// An address that can only mean that file, whatever its name looks like.
std::string relative_url(const Path& path);

/// One word of a rule for Make and Ninja. Throws InputError for a name that neither can read back.
std::string make_word(const Path& path);

/// A message as `check --json` lists it.
std::string fault_as_json(const Fault& fault);

}  // namespace mixdown::report
