// Rows of text under named columns: a spreadsheet, a file of JSON Lines, or subtitles.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "base/rational.h"

namespace mixdown::scene {

struct Cell {
    enum class Holds : std::uint8_t {
        text,
        json,     ///< A list or an object, from JSON Lines.
        nothing,  ///< A row of JSON Lines lacks the key.
    };

    std::string_view text;
    Holds holds = Holds::text;
};

/// Which character ends the whole part of a table's numbers, as far as its cells show.
enum class DecimalMark : std::uint8_t {
    point,         ///< Or nothing shows. "1.500" is 1.5, and "1,500" is ambiguous.
    likely_comma,  ///< Only its semicolons suggest it. Both are 1.5.
    comma,         ///< "1,500" is 1.5, and "1.500" is ambiguous.
};

class Table {
public:
    explicit Table(std::string name) : name_(std::move(name)) {}

    /// The file's, for messages.
    [[nodiscard]] const std::string& name() const { return name_; }
    /// The file's own, and then "n" and "row" unless they are among them.
    [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
    [[nodiscard]] std::size_t rows() const { return rows_.size(); }
    [[nodiscard]] Cell cell(std::size_t row, std::size_t column) const;
    /// The same for a scene. Throws SceneError if it is not UTF-8, or if it is an `n` that could be a wrong take's.
    [[nodiscard]] Cell used_cell(std::size_t row, std::size_t column) const;
    /// Whether the column is one of mixdown's own that a variable of its name goes before.
    [[nodiscard]] bool yields(std::size_t column) const { return yielding_.contains(column); }
    /// Its notes and warnings.
    [[nodiscard]] const std::vector<Fault>& messages() const { return messages_; }
    [[nodiscard]] std::uint32_t line(std::size_t row) const { return rows_[row].line; }

    /// Letter case, spaces, hyphens and underscores count only where they tell two columns apart. Throws SceneError
    /// if several fit.
    [[nodiscard]] std::optional<std::size_t> column_named(std::string_view name) const;
    /// Such as "row 3 of de.csv (line 4)". `row` counts from 0.
    [[nodiscard]] std::string describe(std::size_t row) const;

    DecimalMark decimal_mark = DecimalMark::point;

    // For the readers. Each throws SceneError at a limit.
    std::size_t add_column(std::string_view name, std::uint32_t line);
    void add_yielding_column(std::string_view name) { yielding_.insert(add_column(name, 1)); }
    /// The subtitle on that line does not have the number that follows the last one's.
    void note_gap(std::uint32_t line) { gap_line_ = line; }
    void remark(Severity severity, std::uint32_t line, std::string message);
    void add_row(std::uint32_t line);
    /// To the last row, in any order.
    void add_cell(std::size_t column, Cell cell);
    /// Adds the columns "n" and "row".
    void finish();

    [[noreturn]] void refuse(std::uint32_t line, std::string message) const;

private:
    // Only the cells that the file has are kept, so that a table's memory is in proportion to its text.
    struct StoredCell {
        std::uint32_t offset;
        std::uint32_t size;
        std::uint16_t column;
        Cell::Holds holds;
    };
    struct StoredRow {
        std::uint32_t first_cell;
        std::uint32_t line;
        std::uint32_t number_offset = 0;  ///< Of the text of its `n`.
    };

    std::string name_;
    std::vector<std::string> columns_;
    std::multimap<std::string, std::size_t, std::less<>> columns_by_loose_name_;
    std::size_t own_columns_ = 0;  ///< Those after them count the rows.
    std::set<std::size_t> yielding_;
    std::uint32_t gap_line_ = 0;
    std::vector<Fault> messages_;
    std::uint32_t header_line_ = 0;
    std::string text_;
    std::vector<StoredCell> cells_;
    std::vector<StoredRow> rows_;
};

/// Stands in a cell for bytes that are not UTF-8. It is U+FFFF, which no text holds.
inline constexpr std::string_view kUndecoded = "\xef\xbf\xbf";

/// The extension of `name` gives the format, and any that is unknown stands for CSV. Subtitles whose first lies at or
/// after `origin`, in seconds, count from it. Throws SceneError.
Table parse_table(std::string_view bytes, std::string name, const Rational& origin = {});

}  // namespace mixdown::scene
