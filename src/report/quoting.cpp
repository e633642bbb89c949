#include "report/quoting.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/text.h"
#include "platform/file.h"

namespace mixdown::report {

std::string json_string(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string xml_text(std::string_view text) {
    constexpr std::string_view kReplacement = "\uFFFD";
    const std::string utf8 = valid_utf8(text);
    std::string xml;
    for (std::string_view rest = utf8; !rest.empty();) {
        const char letter = rest.front();
        const bool non_character = rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF");
        if (non_character || (static_cast<unsigned char>(letter) < ' ' && letter != '\n' && letter != '\t')) {
            xml += kReplacement;
        } else if (std::string_view("<>&\"'").find(letter) != std::string_view::npos) {
            xml += fmt::format("&#{};", static_cast<int>(letter));
        } else {
            xml += letter;
        }
        rest.remove_prefix(non_character ? 3 : 1);
    }
    return xml;
}

std::string json_in_html(std::string_view json) {
    std::string html;
    html.reserve(json.size());
    for (const char& letter : json) html += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
    return html;
}

std::string relative_url(const Path& path) {
    std::string url = "./";
    for (const char letter : text_of(path)) {
        const bool plain = is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                           std::string_view("/-._").find(letter) != std::string_view::npos;
        url += plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
    return url;
}

std::string make_word(const Path& path) {
    const std::string name = text_of(path);
    // Make reads these as a recipe, an assignment, order-only inputs or an archive's member, and Ninja knows no escape.
    if (name.find_first_of("\n\r\t;=|\\") != std::string::npos || name.ends_with(')')) {
        throw InputError(fmt::format("a depfile cannot name {}: Make or Ninja would misread it", json_string(name)));
    }
    // Make takes "take [1].wav" for "take 1.wav" if there is one. Only then is it escaped: Ninja would keep the
    // backslash.
    const bool mistakable = name.find('[') != std::string::npos && platform::pattern_matches_a_file(name);
    std::string word = name.starts_with('~') ? "./" : "";
    for (const char letter : name) {
        if (letter == '$') word += '$';
        if (letter == ' ' || letter == '#' || letter == ':' || (letter == '[' && mistakable)) word += '\\';
        word += letter;
    }
    return word;
}

std::string fault_as_json(const Fault& fault) {
    return fmt::format(R"({{"file": {}, "line": {}, "pointer": {}, "severity": "{}", "message": {}}})",
                       fault.file.empty() ? "null" : json_string(fault.file),
                       fault.line > 0 ? std::to_string(fault.line) : "null", json_string(fault.pointer),
                       name_of(fault.severity), json_string(fault.message));
}

}  // namespace mixdown::report
