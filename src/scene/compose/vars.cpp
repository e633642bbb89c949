#include "scene/compose/vars.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "scene/format/object.h"

namespace mixdown::scene {
namespace {

Document replacement_value(const std::string& text) {
    try {
        return Document::parse(text, "");
    } catch (const SceneError&) {
        return Document::of_string(text, "");
    }
}

/// `shadowed` says that the name has another meaning, which goes before a column that yields.
std::optional<Vars::Value> cell_named(std::string_view name, const TableRow& row, bool shadowed) {
    const std::optional<std::size_t> column = row.table().column_named(name);
    if (!column || (shadowed && row.table().yields(*column))) return std::nullopt;
    const Cell cell = row.table().used_cell(row.index, *column);
    return cell.holds == Cell::Holds::nothing ? std::nullopt : std::optional(Vars::Value{{}, &row.table(), cell});
}

std::string list_of_columns(const Table& table) {
    constexpr std::size_t kMostListed = 12;
    std::vector<std::string> names;
    for (const std::string& column : table.columns()) {
        if (!column.empty() && names.size() < kMostListed) names.push_back(in_quotes(column));
    }
    return fmt::format("the columns of {} are {}{}", table.name(), fmt::join(names, ", "),
                       names.size() == kMostListed ? ", ..." : "");
}

}  // namespace

Vars::Vars(const std::map<std::string, std::string>& replacements, std::optional<TableRow> row) : row_(std::move(row)) {
    for (const auto& [name, text] : replacements) {
        values_.emplace(name, std::make_shared<const Document>(replacement_value(text)));
        undeclared_.insert(name);
    }
}

std::vector<std::string> Vars::declare(const Document& scene) {
    std::vector<std::string> added;
    Diagnostics faults(scene);
    const Entry declared{scene.root().find(Key::vars), scene_form().find(Key::vars, use::kAny), &faults};
    declared.for_each_named([&](Node member) {
        const std::string name(member.name());
        undeclared_.erase(name);
        if (values_.contains(name)) return;
        DocumentBuilder builder("", 0);
        builder.copy(member);
        values_.emplace(name, std::make_shared<const Document>(builder.finish()));
        added.push_back(name);
    });
    faults.throw_if_failed();
    return added;
}

void Vars::forget(const std::vector<std::string>& names) {
    for (const std::string& name : names) values_.erase(name);
}

std::optional<Vars::Value> Vars::find(std::string_view name, const TableRow* event_row) {
    const bool declared = values_.contains(name);
    const std::optional<std::size_t> outer = row_ ? row_->table().column_named(name) : std::nullopt;
    const bool shadowed = declared || (row_ && outer && !row_->table().yields(*outer));
    if (const auto cell = event_row != nullptr ? cell_named(name, *event_row, shadowed) : std::nullopt) return cell;
    if (const auto cell = row_ ? cell_named(name, *row_, declared) : std::nullopt) {
        row_used_ = true;
        return cell;
    }
    const auto found = values_.find(name);
    if (found == values_.end()) return std::nullopt;
    undeclared_.erase(found->first);
    return Value{found->second->root()};
}

std::string Vars::unknown(std::string_view name, const TableRow* event_row) const {
    const TableRow* row = event_row != nullptr ? event_row : row_ ? &*row_ : nullptr;
    if (row != nullptr && row->table().column_named(name))
        return fmt::format("{} has no {}", row->table().describe(row->index), in_quotes(name));
    NearMiss near(name);
    for (const auto& known : values_) near.consider(known.first);
    if (row == nullptr) return "no variable is named " + in_quotes(name) + near.advice();
    for (const std::string& column : row->table().columns()) near.consider(column);
    const auto undecoded = [](const std::string& column) { return column.find(kUndecoded) != std::string::npos; };
    const std::string advice =
        std::ranges::any_of(row->table().columns(), undecoded)
            ? "; the header of " + row->table().name() + " is not UTF-8 text, so save it as UTF-8"
            : near.advice();
    return "no variable or column is named " + in_quotes(name) +
           (advice.empty() ? "; " + list_of_columns(row->table()) : advice);
}

std::vector<Fault> Vars::unused(const std::string& file) const {
    std::vector<Fault> warnings;
    for (const std::string& name : undeclared_) {
        NearMiss near(name);
        for (const auto& known : values_) {
            if (!undeclared_.contains(known.first)) near.consider(known.first);
        }
        warnings.push_back(
            {file, 0, "", "the scene has no variable " + in_quotes(name) + " to replace" + near.advice()});
    }
    if (row_ && !row_used_ && !row_->is_read_by_caller) {
        warnings.push_back(
            {file, 0, "", "the scene uses no column, so every row sounds the same; " + list_of_columns(row_->table())});
    }
    return warnings;
}

}  // namespace mixdown::scene
