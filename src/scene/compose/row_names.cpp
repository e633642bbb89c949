#include "scene/compose/row_names.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/windows_names.h"
#include "scene/compose/expansion.h"

namespace mixdown::scene {
namespace {

std::string filled_pattern(const std::string& pattern, const std::string& option, Vars& vars,
                           const std::function<std::string(std::string_view)>& change_cell) {
    const ScenePart part{Document::of_string(pattern, option), {}};
    Expansion expansion(vars, part);
    std::string text = expansion.fill_text(part.document.root().text(), change_cell);
    expansion.finish();
    return text;
}

}  // namespace

std::string text_for_row(const std::string& pattern, const std::string& option, Vars& vars) {
    return filled_pattern(pattern, option, vars, {});
}

Path name_for_row(const Path& pattern, const std::string& option, Vars& vars) {
    const std::string text = filled_pattern(text_of(pattern), option, vars, fit_for_file_name);
    Path name = path_of(text);
    // What the pattern itself does, such as "../out/${id}.wav", is the caller's wish.
    const Path harmless = path_of(filled_pattern(text_of(pattern), option, vars, [](std::string_view) { return "x"; }));
    const auto refuse = [&](std::string_view why) {
        return SceneError({{option, 0, "", fmt::format("the name {} {}", in_quotes(text), why)}});
    };
    const auto steps_up = [](const Path& path) { return std::count(path.begin(), path.end(), ".."); };
    const auto is_nameless = [](const Path& path) {
        return path == "-" || !path.has_filename() || text_of(path.filename()).starts_with('.');
    };
    if (printable(text) != text && printable(text_of(harmless)) == text_of(harmless))
        throw refuse("has a control character in it");
    if (steps_up(name) > steps_up(harmless) || name.root_path() != harmless.root_path())
        throw refuse("leads out of its folder");
    if (is_nameless(name) && !is_nameless(harmless)) throw refuse("is no file's name; is a cell empty?");
    return name;
}

}  // namespace mixdown::scene
