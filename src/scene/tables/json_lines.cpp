
#include <utility>
#include "base/text.h"
#include "scene/json/document.h"
#include "scene/tables/readers.h"

namespace mixdown::scene {

void read_json_lines(std::string_view text, Table& table) {
    // Each column's index, and the last line that has used it.
    std::map<std::string, std::pair<std::size_t, std::uint32_t>, std::less<>> columns;
    for (std::uint32_t line = 1; !text.empty(); ++line) {
        const std::string_view json = trimmed(take_line(text));
        if (json.empty() || json.starts_with("//")) continue;
        if (json.starts_with('[')) table.refuse(line, "JSON Lines are one object on each line, not one list of them");
        const Document row = Document::parse(json, table.name(), line);
        if (!row.root().is(Kind::object)) table.refuse(line, "each line of this table must be one JSON object");
        table.add_row(line);
        for (const Node member : row.root()) {
            auto column = columns.find(member.name());
            if (column == columns.end())
                column = columns.emplace(member.name(), std::pair(table.add_column(member.name(), line), 0U)).first;
            if (std::exchange(column->second.second, line) == line)
                table.refuse(line, "the key " + in_quotes(member.name()) + " is repeated");
            if (member.is(Kind::list) || member.is(Kind::object)) {
                table.add_cell(column->second.first, {json_text(member), Cell::Holds::json});
            } else {
                table.add_cell(column->second.first, {member.is(Kind::null) ? "" : member.text()});
            }
        }
    }
}

}  // namespace mixdown::scene
