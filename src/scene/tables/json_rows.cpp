// Tables whose rows are JSON objects.
#include <map>
#include <utility>

#include "base/text.h"
#include "scene/tables/readers.h"

namespace mixdown::scene {
namespace {

class JsonRows {
public:
    explicit JsonRows(Table& table) : table_(table) {}

    void add(Node row, std::uint32_t line) {
        table_.add_row(line);
        for (const Node member : row) {
            auto column = columns_.find(member.name());
            if (column == columns_.end())
                column = columns_.emplace(member.name(), Column{table_.add_column(member.name(), line)}).first;
            if (std::exchange(column->second.last_row, table_.rows()) == table_.rows())
                table_.refuse(line, "the key " + in_quotes(member.name()) + " is repeated");
            if (member.is(Kind::list) || member.is(Kind::object)) {
                table_.add_cell(column->second.index, {json_text(member), Cell::Holds::json});
            } else {
                table_.add_cell(column->second.index, {member.is(Kind::null) ? "" : member.text()});
            }
        }
    }

private:
    struct Column {
        std::size_t index = 0;
        std::size_t last_row = 0;  ///< That has used it, counted from 1.
    };

    Table& table_;
    std::map<std::string, Column, std::less<>> columns_;
};

}  // namespace

void read_json_lines(std::string_view text, Table& table) {
    JsonRows rows(table);
    for (std::uint32_t line = 1; !text.empty(); ++line) {
        const std::string_view json = trimmed(take_line(text));
        if (json.empty() || json.starts_with("//")) continue;
        if (json.starts_with('['))
            table.refuse(line, "JSON Lines are one object on each line, not one list of them; name a list .json");
        const Document row = Document::parse(json, table.name(), line);
        if (!row.root().is(Kind::object)) table.refuse(line, "each line of this table must be one JSON object");
        rows.add(row.root(), line);
    }
}

void read_json_list(Node list, Table& table) {
    if (!list.is(Kind::list)) table.refuse(list.line(), "a table in JSON is one list of objects");
    JsonRows rows(table);
    for (const Node row : list) {
        if (!row.is(Kind::object)) table.refuse(row.line(), "each row of a table in JSON must be an object");
        rows.add(row, row.line());
    }
}

}  // namespace mixdown::scene
