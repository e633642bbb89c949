#include "cli/batch_console.h"

#include <fmt/core.h>

#include <span>

namespace mixdown::cli {

void BatchConsole::RowList::add(std::size_t number) {
    if (!runs_.empty() && runs_.back().second == number) return;
    ++size_;
    if (runs_.empty() || runs_.back().second + 1 != number) runs_.emplace_back(number, number);
    runs_.back().second = number;
}

std::string BatchConsole::RowList::text(std::size_t most_runs) const {
    std::string text = size_ == 1 ? "row" : "rows";
    std::size_t unlisted = size_;
    for (const auto& [first, last] : std::span(runs_).first(std::min(most_runs, runs_.size()))) {
        unlisted -= last - first + 1;
        text += fmt::format("{} {}", first == runs_.front().first ? "" : ",", first);
        if (last > first) text += fmt::format("{} {}", last == first + 1 ? "," : " to", last);
    }
    return unlisted == 0 ? text : fmt::format("{} and {} more", text, unlisted);
}

jobs::RowObserver BatchConsole::observer() {
    return [this](const scene::TableRow& row, const jobs::RowEnding& ending) { end_row(row, ending); };
}

bool BatchConsole::note_repeat(const Fault& fault, std::size_t row) {
    constexpr std::size_t kMostRemembered = 1000;
    std::string text = fault.text();
    if (const auto known = repeats_.find(text); known != repeats_.end()) {
        known->second.later_rows.add(row + 1);
        return true;
    }
    if (repeats_.size() < kMostRemembered) repeats_.emplace(std::move(text), Repeat{fault, {}});
    return false;
}

void BatchConsole::end_row(const scene::TableRow& row, const jobs::RowEnding& ending) {
    table_name_ = row.table().name();
    ++rows_;
    const Console::Diversion name_the_row(console_, [&](Fault fault, const Console::Sink& onward) {
        if (note_repeat(fault, row.index)) return;
        fault.message = row.table().describe(row.index) + ": " + fault.message;
        onward(fault);
    });
    const Exit status = console_.guard([&] {
        ending();
        return Exit::done;
    });
    if (status != Exit::done) failed_.add(row.index + 1);
    status_ = std::max(status_, status);
}

Exit BatchConsole::finish() {
    constexpr std::size_t kMostRuns = 10;  // The summary lists every row that failed.
    for (auto& [text, repeat] : repeats_) {
        if (repeat.later_rows.size() == 0) continue;
        repeat.fault.message =
            fmt::format("also {} of {}: {}", repeat.later_rows.text(kMostRuns), table_name_, repeat.fault.message);
        console_.message(repeat.fault);
    }
    repeats_.clear();
    return status_;
}

std::string BatchConsole::summary(std::string_view done) const {
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began_;
    const std::string line = fmt::format("{}: {} of {} {} in {:.1f} s", table_name_, rows_ - failed_.size(),
                                         counted(static_cast<std::int64_t>(rows_), "row"), done, took.count());
    return failed_.size() == 0 ? line : fmt::format("{}; {} failed", line, failed_.text());
}

}  // namespace mixdown::cli
