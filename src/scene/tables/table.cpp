#include "scene/tables/table.h"

#include <fmt/core.h>

#include <utf8.h>
#include <algorithm>

#include "base/limits.h"
#include "base/paths.h"
#include "base/text.h"
#include "scene/json/document.h"
#include "scene/tables/readers.h"
#include "scene/tables/subtitles.h"

namespace mixdown::scene {
namespace {

std::string loose_name(std::string_view name) {
    std::string loose = folded(name);
    std::erase_if(loose, [](char letter) { return letter == '_' || letter == '-'; });
    return loose;
}

constexpr std::string_view kSaveAsUtf8 = R"(save the file as UTF-8 (in a spreadsheet, as "CSV UTF-8"))";

/// Puts the text into `text`, as UTF-8. False if it is UTF-16 that breaks off.
bool decode(std::string_view bytes, std::string& text) {
    const bool big_endian = bytes.starts_with("\xfe\xff");
    if (!big_endian && !bytes.starts_with("\xff\xfe")) {
        // UTF8-CPP 3.2.1 throws for a sequence that the end cuts short, so the end is moved.
        text = utf8::replace_invalid(std::string(bytes) + '\n', U'\uffff');
        text.pop_back();
        return true;
    }
    std::u16string units(bytes.size() / 2, 0);
    for (std::size_t at = 0; at < units.size(); ++at) {
        const auto byte = [&](bool second) { return static_cast<unsigned char>(bytes[2 * at + (second ? 1 : 0)]); };
        units[at] = static_cast<char16_t>(byte(!big_endian) << 8 | byte(big_endian));
    }
    try {
        utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    } catch (const utf8::exception&) {
        return false;
    }
    return bytes.size() % 2 == 0;
}

/// With every kind of line break as "\n".
std::string plain_text(std::string_view bytes, const Table& table) {
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0"))
        table.refuse(0, R"(this is a workbook: save its sheet as "CSV UTF-8")");
    std::string decoded;
    const bool complete = decode(bytes, decoded);
    std::string_view rest = decoded;
    while (rest.starts_with("\ufeff")) rest.remove_prefix(3);

    std::string text;
    text.reserve(rest.size());
    for (std::size_t at = 0; at < rest.size() && rest[at] != '\0'; ++at) {
        if (rest[at] != '\r') {
            text += rest[at];
        } else if (!rest.substr(at).starts_with("\r\n") && !rest.substr(at).starts_with("\r\r\n")) {
            text += '\n';
        }
    }
    if (!complete || rest.find('\0') != std::string_view::npos) {
        table.refuse(static_cast<std::uint32_t>(std::count(text.begin(), text.end(), '\n') + 1),
                     fmt::format("this line is not UTF-8 text: {}", kSaveAsUtf8));
    }
    return text;
}

}  // namespace

Cell Table::cell(std::size_t row, std::size_t column) const {
    if (column >= own_columns_) return {text_.c_str() + rows_[row].number_offset};
    const std::size_t end = row + 1 < rows_.size() ? rows_[row + 1].first_cell : cells_.size();
    for (std::size_t index = rows_[row].first_cell; index < end; ++index) {
        const StoredCell& stored = cells_[index];
        if (stored.column == column) return {std::string_view(text_).substr(stored.offset, stored.size), stored.holds};
    }
    return {"", header_line_ > 0 ? Cell::Holds::text : Cell::Holds::nothing};
}

Cell Table::used_cell(std::size_t row, std::size_t column) const {
    if (gap_line_ > 0 && columns_[column] == "n") {
        refuse(gap_line_,
               "the subtitles' numbers skip one here, so ${n} is ambiguous: write ${number} for the numbers as they "
               "stand, or ${row} to count from 1");
    }
    const Cell found = cell(row, column);
    if (found.text.find(kUndecoded) != std::string_view::npos) {
        refuse(line(row), fmt::format("the cell in the column {} is not UTF-8 text, but in an older encoding: {}",
                                      in_quotes(columns_[column]), kSaveAsUtf8));
    }
    return found;
}

void Table::remark(Severity severity, std::uint32_t line, std::string message) {
    messages_.push_back({name_, line, "", std::move(message), severity});
}

std::optional<std::size_t> Table::column_named(std::string_view name) const {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> loose;
    for (auto [entry, end] = columns_by_loose_name_.equal_range(loose_name(name)); entry != end; ++entry)
        (columns_[entry->second] == name ? exact : loose).push_back(entry->second);
    const std::vector<std::size_t>& fitting = exact.empty() ? loose : exact;
    if (fitting.size() > 1) {
        refuse(header_line_, fmt::format("columns {} and {} are both named {}: rename one", fitting[0] + 1,
                                         fitting[1] + 1, in_quotes(name)));
    }
    return fitting.empty() ? std::nullopt : std::optional(fitting.front());
}

std::string Table::describe(std::size_t row) const { return describe_row(name_, row, line(row)); }

std::size_t Table::add_column(std::string_view name, std::uint32_t line) {
    if (std::ssize(columns_) == limits::kColumns)
        refuse(line, fmt::format("more than {} columns, which is the limit", limits::kColumns));
    if (rows_.empty()) header_line_ = line;
    columns_by_loose_name_.emplace(loose_name(name), columns_.size());
    columns_.emplace_back(name);
    return columns_.size() - 1;
}

void Table::add_row(std::uint32_t line) {
    if (std::ssize(rows_) == limits::kRows)
        refuse(line, fmt::format("more than {} rows, which is the limit", limits::kRows));
    rows_.push_back({static_cast<std::uint32_t>(cells_.size()), line});
}

void Table::add_cell(std::size_t column, Cell cell) {
    cells_.push_back({static_cast<std::uint32_t>(text_.size()), static_cast<std::uint32_t>(cell.text.size()),
                      static_cast<std::uint16_t>(column), cell.holds});
    text_ += cell.text;
}

void Table::finish() {
    own_columns_ = columns_.size();
    for (const std::string_view name : {"n", "row"}) {
        if (columns_by_loose_name_.contains(name)) continue;
        if (name == "row") yielding_.insert(columns_.size());
        columns_by_loose_name_.emplace(name, columns_.size());
        columns_.emplace_back(name);
    }
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        rows_[row].number_offset = static_cast<std::uint32_t>(text_.size());
        text_.append(std::to_string(row + 1)).push_back('\0');
    }
}

void Table::refuse(std::uint32_t line, std::string message) const {
    throw SceneError({{name_, line, "", std::move(message)}});
}

Table parse_table(std::string_view bytes, std::string name, const Rational& origin) {
    const std::string extension = lower_case(text_of(path_of(name).extension()));
    Table table(std::move(name));
    const std::string text = plain_text(bytes, table);
    if (extension == ".srt" || extension == ".vtt") {
        add_subtitles(read_subrip(text, table), origin, table);
    } else if (extension == ".ass" || extension == ".ssa") {
        add_subtitles(read_substation(text, table), origin, table);
    } else if (extension == ".jsonl" || extension == ".ndjson") {
        read_json_lines(text, table);
    } else if (extension == ".json") {
        read_json_list(Document::parse(text, table.name()).root(), table);
    } else if (extension == ".xml") {
        table.refuse(0, "a table is a .csv, .tsv, .json, .jsonl, .srt, .vtt, .ass or .ssa file");
    } else {
        read_delimited(text, extension == ".tsv" ? "\t" : "\t;,|", table);
    }
    table.finish();
    return table;
}

}  // namespace mixdown::scene
