// What the program says while it works through the rows of a table.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "cli/console.h"
#include "jobs/batch/batch.h"

namespace mixdown::cli {

/// Each message names its row. One that later rows repeat is shown once, and those rows are listed at the end.
class BatchConsole {
public:
    explicit BatchConsole(Console& console) : console_(console) {}

    [[nodiscard]] jobs::RowObserver observer();

    /// Lists the rows that repeated a message, and returns the highest status of any row.
    Exit finish();
    /// Such as "998 of 1000 rows rendered in 1.2 s; failed: rows 2, 7".
    [[nodiscard]] std::string summary(std::string_view done) const;

private:
    /// Row numbers, which are added in rising order.
    class RowList {
    public:
        void add(std::size_t number);
        [[nodiscard]] std::size_t size() const { return size_; }
        /// Such as "rows 2, 5 to 9", or after `most_runs` of them "rows 2, 5 to 9 and 40 more".
        [[nodiscard]] std::string text(std::size_t most_runs = SIZE_MAX) const;

    private:
        std::vector<std::pair<std::size_t, std::size_t>> runs_;
        std::size_t size_ = 0;
    };

    struct Repeat {
        Fault fault;
        RowList later_rows;
    };

    void end_row(const scene::TableRow& row, const jobs::RowEnding& ending);
    /// Whether an earlier row has had this message.
    bool note_repeat(const Fault& fault, std::size_t row);

    Console& console_;
    std::string table_name_;
    std::size_t rows_ = 0;
    RowList failed_;
    Exit status_ = Exit::done;
    std::map<std::string, Repeat> repeats_;
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace mixdown::cli
