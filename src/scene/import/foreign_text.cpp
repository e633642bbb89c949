#include "scene/import/foreign_text.h"

#include <fmt/core.h>

#include "base/paths.h"
#include "base/text.h"

namespace mixdown::scene {
namespace {

bool mentions(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// With null for each NaN and Infinity. Lines stay where they were.
std::string without_non_numbers(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    bool in_string = false;
    while (!text.empty()) {
        std::size_t length = in_string && text.front() == '\\' ? 2 : 1;
        if (text.front() == '"') in_string = !in_string;
        std::string_view piece = text.substr(0, length);
        for (const std::string_view word : {"NaN", "Infinity", "-Infinity", "Inf", "-Inf"}) {
            if (in_string || text.front() != word.front() || !text.starts_with(word)) continue;
            piece = "null";
            length = word.size();
            break;
        }
        plain += piece;
        text.remove_prefix(std::min(length, text.size()));
    }
    return plain;
}

}  // namespace

std::string conversion_advice(const std::string& name, std::string_view start) {
    start = trimmed(start.substr(0, 4096));
    if (start.starts_with("\xef\xbb\xbf")) start.remove_prefix(3);
    if (start.starts_with('{')) return "";
    const std::string extension = lower_case(text_of(path_of(name).extension()));
    if (extension == ".otioz") return R"(this is a bundle: unzip it, and give the "content.otio" that is in it)";
    if (extension == ".otiod") return R"(this is a bundle: give the "content.otio" that is in it)";
    if (extension == ".drp" || extension == ".drt" || extension == ".prproj" || extension == ".kdenlive")
        return "this is an editor's own file: open it there, and export the timeline as OpenTimelineIO (.otio)";

    std::string_view format;
    if (extension == ".edl" || start.starts_with("TITLE:") || start.starts_with("FCM:")) format = "an EDL";
    if (extension == ".aaf" || start.starts_with("\xd0\xcf\x11\xe0")) format = "an AAF file";
    if (extension == ".xml" || extension == ".fcpxml" || mentions(start, "<xmeml") || mentions(start, "<fcpxml"))
        format = "FCP XML";
    if (format.empty()) return "";
    return fmt::format(
        "this is {}, and timelines are read as OpenTimelineIO: export an .otio file from the editor, or convert this "
        "one with \"otioconvert -i FILE -o cut.otio\", which the Python package OpenTimelineIO-Plugins brings",
        format);
}

Document parse_scene_or_timeline(std::string_view text, const std::string& name) try {
    return Document::parse(text, name);
} catch (const SceneError&) {
    if (const std::string advice = conversion_advice(name, text); !advice.empty())
        throw SceneError({{name, 0, "", advice}});
    if (!mentions(text, "\"OTIO_SCHEMA\"") || !(mentions(text, "NaN") || mentions(text, "Inf"))) throw;
    return Document::parse(without_non_numbers(text), name);
}

}  // namespace mixdown::scene
