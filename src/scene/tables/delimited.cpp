// CSV as RFC 4180 has it, and as spreadsheets depart from that.
#include <fmt/core.h>

#include "base/text.h"
#include "scene/tables/cell_numbers.h"
#include "scene/tables/readers.h"

namespace mixdown::scene {
namespace {

/// Enough to get past a title, and to see the shape of the rows.
constexpr std::size_t kSampledRecords = 100;

struct CsvRecord {
    std::uint32_t line = 0;
    std::vector<std::string> cells;  ///< Without the empty ones at the end.
    std::size_t fields = 0;          ///< With them.
    std::string_view trouble;
    bool has_stray_quote = false;  ///< One that wraps no whole cell.

    [[nodiscard]] bool is_blank() const { return cells.empty() && trouble.empty(); }
};

class CsvScanner {
public:
    CsvScanner(std::string_view text, char separator, std::uint32_t line, bool quoting = true)
        : rest_(text), ends_{separator, '\n'}, line_(line), quoting_(quoting) {}

    [[nodiscard]] bool done() const { return rest_.empty(); }

    CsvRecord next() {
        CsvRecord record{line_};
        for (bool more = true; more; ++record.fields) {
            const std::string cell = read_cell(record);
            if (!cell.empty()) {
                record.cells.resize(record.fields);
                record.cells.push_back(cell);
            }
            more = rest_.starts_with(ends_.front());
            rest_.remove_prefix(rest_.empty() ? 0 : 1);
        }
        ++line_;
        return record;
    }

private:
    std::string read_cell(CsvRecord& record) {
        while (rest_.starts_with(' ')) rest_.remove_prefix(1);
        const bool quoted = quoting_ && rest_.starts_with('"');
        const std::string inside = quoted ? read_quoted(record) : "";
        const std::string_view bare = rest_.substr(0, rest_.find_first_of(ends_));
        rest_.remove_prefix(bare.size());
        record.has_stray_quote = record.has_stray_quote || bare.find('"') != std::string_view::npos;
        if (quoted && !trimmed(bare).empty())
            record.trouble = R"(text follows a cell's closing quote; inside quotes, write a quote as "")";
        return std::string(without_padding(quoted ? inside : bare));
    }

    std::string read_quoted(CsvRecord& record) {
        std::string inside;
        while (rest_.starts_with('"')) {
            const std::size_t close = rest_.find('"', 1);
            if (close == std::string_view::npos) {
                record.trouble = "a quote is opened here and never closed";
                rest_ = {};
                break;
            }
            inside += rest_.substr(1, close - 1);
            rest_.remove_prefix(close + 1);
            if (rest_.starts_with('"')) inside += '"';
        }
        line_ += static_cast<std::uint32_t>(std::count(inside.begin(), inside.end(), '\n'));
        return inside;
    }

    std::string_view rest_;
    std::string ends_;  ///< Of a cell: the separator, and a line break.
    std::uint32_t line_;
    bool quoting_;
};

/// A spreadsheet quotes a TSV file's cells as CSV has it, and other programs write their quotation marks as they come.
bool tsv_has_quoting(std::string_view text) {
    if (text.find('"') == std::string_view::npos) return true;
    struct Reading {
        std::size_t records = 0;
        bool even = true;  ///< From the first record that has several fields on, all have as many.
        bool troubled = false;
        bool stray_quotes = false;
        bool swallows_rows = false;  ///< A cell holds a line break and a tab, as no spreadsheet's does.
    };
    const auto read = [&](bool quoting) {
        Reading reading;
        std::size_t width = 1;
        for (CsvScanner scanner(text, '\t', 1, quoting); !scanner.done();) {
            const CsvRecord record = scanner.next();
            if (record.is_blank()) continue;
            ++reading.records;
            if (width == 1) width = record.fields;
            reading.even = reading.even && record.fields == width;
            for (const std::string& cell : record.cells)
                reading.swallows_rows |= cell.find('\n') != std::string::npos && cell.find('\t') != std::string::npos;
            reading.troubled = reading.troubled || !record.trouble.empty();
            reading.stray_quotes = reading.stray_quotes || record.has_stray_quote;
        }
        return reading;
    };
    const Reading quoted = read(true);
    if (quoted.troubled || quoted.swallows_rows) return false;
    const Reading bare = read(false);
    return bare.records == quoted.records ? !quoted.stray_quotes : !bare.even;
}

std::vector<CsvRecord> sample_of(CsvScanner scanner) {
    std::vector<CsvRecord> records;
    for (std::size_t filled = 0; filled < kSampledRecords && !scanner.done();) {
        CsvRecord record = scanner.next();
        if (record.is_blank() && (records.empty() || records.back().is_blank())) continue;
        filled += record.is_blank() ? 0 : 1;
        records.push_back(std::move(record));
    }
    return records;
}

/// The commonest value of `measure` among the records, the largest of equally common ones, and how often it occurs.
template <typename Measure>
std::pair<std::size_t, std::size_t> commonest(const std::vector<CsvRecord>& records, Measure measure) {
    std::map<std::size_t, std::size_t> counts;
    for (const CsvRecord& record : records) {
        if (!record.is_blank() && record.trouble.empty()) ++counts[measure(record)];
    }
    std::pair<std::size_t, std::size_t> best;
    for (const auto& count : counts) {
        if (count.second >= best.second) best = count;
    }
    return best;
}

/// The one that cuts the most records into one number of fields. If none cuts any, it is a table of one column.
char choose_separator(std::string_view text, std::string_view separators) {
    std::pair<char, std::size_t> best{separators.size() == 1 ? separators.front() : ',', 0};
    for (const char separator : separators) {
        const auto [fields, records] =
            commonest(sample_of({text, separator, 1}), [](const CsvRecord& record) { return record.fields; });
        if (fields > 1 && records > best.second) best = {separator, records};
    }
    return best.first;
}

/// A title is narrower than the table under it. It has one cell to a row, or an empty row after it.
std::uint32_t find_header_line(const std::vector<CsvRecord>& sample) {
    const std::size_t width = commonest(sample, [](const CsvRecord& record) { return record.cells.size(); }).first;
    const auto names_columns = [](const CsvRecord& record) {
        return !record.is_blank() && !std::ranges::all_of(record.cells, [](const std::string& cell) {
            return cell.empty() || to_number(cell).has_value();
        });
    };
    const auto first_wide =
        std::ranges::find_if(sample, [&](const CsvRecord& one) { return one.cells.size() >= width; });
    if (first_wide == sample.begin() || first_wide == sample.end()) return sample.front().line;
    if (std::prev(first_wide)->is_blank() && names_columns(*first_wide)) return first_wide->line;
    const auto first_of_two = std::ranges::find_if(sample, [](const CsvRecord& one) { return one.cells.size() > 1; });
    return first_of_two != sample.end() && names_columns(*first_of_two) ? first_of_two->line : sample.front().line;
}

/// Audacity writes no header: only two times with six decimals, and a text.
bool is_audacity_label(const CsvRecord& record) {
    const auto is_time = [](const std::string& cell) {
        return cell.size() > 7 && cell.find_first_not_of("0123456789") == cell.size() - 7 &&
               cell.find_last_not_of("0123456789") == cell.find_first_of(".,");
    };
    return record.cells.size() >= 2 && record.fields <= 3 && is_time(record.cells[0]) && is_time(record.cells[1]);
}

}  // namespace

void read_delimited(std::string_view text, std::string_view separators, Table& table) {
    std::uint32_t first_line = 1;
    // Excel's way of naming the separator.
    if (text.starts_with("sep=") && text.find('\n') == 5) {
        separators = take_line(text).substr(4);
        ++first_line;
    }
    const char separator = choose_separator(text, separators);
    CsvScanner scanner(text, separator, first_line, separator != '\t' || tsv_has_quoting(text));
    const std::vector<CsvRecord> sample = sample_of(scanner);
    if (sample.empty()) table.refuse(0, "the table is empty: it needs a header row");
    const bool labels = separator == '\t' && is_audacity_label(sample.front());
    const std::uint32_t header_line = labels ? sample.front().line : find_header_line(sample);

    std::vector<std::string> header;
    if (labels) header = {"start", "end", "text"};
    for (const std::string& name : header) table.add_column(name, header_line);
    std::int64_t repeats = 0;
    std::uint32_t first_repeat = 0;
    if (separator == ';') table.decimal_mark = DecimalMark::likely_comma;
    while (!scanner.done()) {
        const CsvRecord record = scanner.next();
        // Under a label, a line with a backslash has its frequencies.
        if (record.is_blank() || (labels && record.trouble.empty() && record.cells.front() == "\\")) continue;
        if (record.line < header_line) {
            table.remark(Severity::note, record.line,
                         fmt::format("this line is skipped as a title; the header is on line {}", header_line));
            continue;
        }
        if (!record.trouble.empty()) table.refuse(record.line, std::string(record.trouble));
        if (header.empty()) {
            header = record.cells;
            for (const std::string& name : header) table.add_column(name, record.line);
            continue;
        }
        if (record.cells == header) {  // Where files were joined, or pages printed.
            if (repeats++ == 0) first_repeat = record.line;
            continue;
        }
        if (record.cells.size() > header.size()) {
            table.refuse(
                record.line,
                fmt::format("row {} has {} cells, and the header on line {} names {}; a cell that holds {} "
                            "needs double quotes round it",
                            table.rows() + 1, record.cells.size(), header_line, counted(std::ssize(header), "column"),
                            separator == '\t' ? "a tab" : in_quotes({&separator, 1})));
        }
        table.add_row(record.line);
        for (std::size_t column = 0; column < record.cells.size(); ++column) {
            if (record.cells[column].empty()) continue;
            table.add_cell(column, {record.cells[column]});
            if (shows_decimal_comma(record.cells[column])) table.decimal_mark = DecimalMark::comma;
        }
    }
    if (repeats == 0) return;
    table.remark(Severity::note, first_repeat,
                 repeats == 1 ? "this line repeats the header, and is skipped"
                              : fmt::format("this line and {} more repeat the header, and are skipped", repeats - 1));
}

}  // namespace mixdown::scene
