// Running one scene for each row of a table.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "jobs/load/request.h"
#include "scene/compose/vars.h"

namespace mixdown::jobs {

/// The last step of a row. Rows end one at a time and in order. It tells the request's `on_fault` of the row's
/// warnings, and then throws what the row's work threw, or else hands over the row's result.
using RowEnding = std::function<void()>;

/// Calls `ending`, and deals with what that throws. What it throws itself stops the batch.
using RowObserver = std::function<void(const scene::TableRow& row, const RowEnding& ending)>;

class Batch {
public:
    /// Runs on any thread, with a request that has the row's vars.
    using Work = std::function<RowEnding(const Request& request, std::size_t row)>;

    /// Reads the scene's file, once for all rows. Throws InputError for a fault that no row could mend.
    Batch(Request request, std::shared_ptr<const scene::TableFile> table, RowObserver observer);

    [[nodiscard]] const scene::Table& table() const { return table_->table; }
    [[nodiscard]] std::size_t rows() const { return table().rows(); }
    /// What tells the row from the others: its `id` or its first cell, if no two rows share that, and else its number.
    [[nodiscard]] std::string key(std::size_t row) const;
    /// The row's cells, the request's vars and the top file's, for filling in a file's name.
    [[nodiscard]] scene::Vars vars(std::size_t row) const;

    /// Does the rows on all cores. A row that fails does not stop the others.
    void run(const Work& work) const { run(work, request_, observer_); }
    /// The same, but it tells nobody of progress, warnings or rows that fail, and reads no stream.
    void survey(const Work& work) const;

    /// Changes a row's request before its scene is loaded.
    std::function<void(Request&, std::size_t row)> adjust;

private:
    void run(const Work& work, const Request& of_all, const RowObserver& observer) const;

    Request request_;
    std::shared_ptr<const scene::TableFile> table_;
    RowObserver observer_;
    scene::Document top_file_;
    std::optional<std::size_t> key_column_;
};

/// Reads the table of a batch; "-" is standard input. Throws InputError, also if it has no row.
std::shared_ptr<const scene::TableFile> read_batch_table(const Path& path);

}  // namespace mixdown::jobs
