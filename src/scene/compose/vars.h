// What each `${name}` stands for.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "scene/compose/sources.h"
#include "scene/json/document.h"

namespace mixdown::scene {

class Vars {
public:
    /// A cell of a row, or else a declared value.
    struct Value {
        Node node;
        const Table* table = nullptr;
        Cell cell;
    };

    /// `replacements` go before what any scene declares, and the cells of `row` before those.
    Vars(const std::map<std::string, std::string>& replacements, std::optional<TableRow> row);

    /// Adds those of the scene's vars whose names are still free, and returns their names. Throws SceneError.
    std::vector<std::string> declare(const Document& scene);
    void forget(const std::vector<std::string>& names);

    /// The cells of `event_row` come first of all.
    std::optional<Value> find(std::string_view name, const TableRow* event_row);
    /// For a name that find() does not know.
    [[nodiscard]] std::string unknown(std::string_view name, const TableRow* event_row) const;

    /// Warnings about replacements that the scene neither declares nor has used, and about a row that it has not used.
    [[nodiscard]] std::vector<Fault> unused(const std::string& file) const;

private:
    std::map<std::string, std::shared_ptr<const Document>, std::less<>> values_;
    std::set<std::string, std::less<>> undeclared_;
    std::optional<TableRow> row_;
    bool row_used_ = false;
};

}  // namespace mixdown::scene
