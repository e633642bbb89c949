// The formats of tables. Each reader takes UTF-8 whose lines end in "\n", and throws SceneError.
#pragma once

#include <algorithm>

#include "scene/json/document.h"
#include "scene/tables/table.h"

namespace mixdown::scene {

/// CSV and its relatives. Of the `separators` that fit equally well, the first wins.
void read_delimited(std::string_view text, std::string_view separators, Table& table);
void read_json_lines(std::string_view text, Table& table);
/// A list of objects.
void read_json_list(Node list, Table& table);

/// Takes the first line off `text`.
inline std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

}  // namespace mixdown::scene
