#include "scene/compile/timed_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "scene/tables/cell_numbers.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

constexpr std::string_view kBackwardSpan = "this span ends before it starts";

/// Throws InputError.
std::vector<TimedRow> rows_of_table(const Table& table, const TimeBase& clock, const mixer::ClipFormat& file,
                                    bool with_text) {
    if (table.rows() == 0 && table.columns().empty()) return {};
    const auto column_of = [&](std::initializer_list<std::string_view> names) -> std::optional<std::size_t> {
        for (const std::string_view name : names) {
            if (const std::optional<std::size_t> column = table.column_named(name)) return column;
        }
        return std::nullopt;
    };
    const std::optional<std::size_t> start = column_of({"start", "start time"});
    const std::optional<std::size_t> end = column_of({"end", "end time"});
    const std::optional<std::size_t> extent = end ? end : column_of({"length", "duration"});
    const std::optional<std::size_t> text = with_text ? table.column_named("text") : std::nullopt;
    if (!start || !extent || (with_text && !text))
        throw InputError(fmt::format(R"({} needs the columns {}"start", and "end" or "length")",
                                     in_quotes(table.name()), with_text ? R"("text", )" : ""));
    std::vector<TimedRow> rows;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const auto seconds_in = [&](std::size_t column) {
            const std::string_view cell = without_padding(table.used_cell(row, column).text);
            if (cell == "end") return file.rate.seconds(file.frames).value;
            const std::optional<std::string> plain = in_plain_digits(cell, table.decimal_mark);
            const std::optional<TimeLiteral> time = plain ? clock.literal(*plain, file.rate) : std::nullopt;
            if (time && time->status == TimeLiteral::Status::fine) return time->frames.to_double() / file.rate.hz;
            const std::string_view why = !plain ? "may have decimals or thousands"
                                         : time && time->status == TimeLiteral::Status::needs_fps
                                             ? R"(needs the scene's "fps")"
                                             : "is not a time";
            throw InputError(fmt::format("{}: in the column {}: {} {}", table.describe(row),
                                         in_quotes(table.columns()[column]), in_quotes(cell), why));
        };
        const double begins = seconds_in(*start);
        const double ends = seconds_in(*extent) + (end ? 0 : begins);
        if (ends < begins) throw InputError(fmt::format("{}: {}", table.describe(row), kBackwardSpan));
        rows.push_back({{begins}, {ends}, std::string(text ? table.used_cell(row, *text).text : "")});
    }
    return rows;
}

std::vector<TimedRow> rows_of_list(const Context& context, const Entry& list, const mixer::ClipFormat& file) {
    std::vector<TimedRow> rows;
    for (const Node span : list.node) {
        if (!span.is(Kind::list) || span.count() != 2) {
            list.part(span).mismatch("a span, [start, end]");
            continue;
        }
        std::vector<Seconds> ends;
        for (const Node end : span) {
            if (const auto place = read_clip_place(context, list.part(end), file.rate, file.frames))
                ends.push_back({place->to_double() / file.rate.hz});
        }
        if (ends.size() == 2 && ends[1].value < ends[0].value) list.part(span).refuse(std::string(kBackwardSpan));
        if (ends.size() == 2) rows.push_back({ends[0], ends[1]});
    }
    return rows;
}

std::vector<TimedRow> read_rows(const Context& context, Files& files, const Entry& entry,
                                const mixer::ClipFormat& file) try {
    const bool of_cuts = entry.field->key == Key::cut;
    const bool listed = of_cuts && entry.node.is(Kind::list);
    const std::shared_ptr<const TableFile> table = listed ? nullptr : files.table(entry);
    if (!listed && !table) return {};
    std::vector<TimedRow> rows =
        listed ? rows_of_list(context, entry, file) : rows_of_table(table->table, context.clock, file, !of_cuts);
    const double length = file.rate.seconds(file.frames).value;
    const auto late = std::ranges::count_if(rows, [&](const TimedRow& row) { return row.start.value > length; });
    if (late == 0) return rows;
    const std::string doubt = fmt::format(
        "{} of {} {} after the end of the file, which lasts {:g} s: are the times another file's, or not in seconds?",
        late, counted(std::ssize(rows), of_cuts ? "cut" : "caption"), late == 1 ? "starts" : "start", length);
    if ((late > 2 || !listed) && 2 * late > std::ssize(rows)) throw InputError(doubt);
    context.faults.warning(entry.node, doubt);
    return rows;
} catch (const InputError& error) {
    entry.refuse(error.what());
    return {};
}

}  // namespace

audio::Spans read_cuts(const Context& context, Files& files, const Entry& cut, const mixer::ClipFormat& file) {
    audio::Spans cuts;
    if (!cut) return cuts;
    for (const TimedRow& row : read_rows(context, files, cut, file))
        cuts.push_back({file.rate.frames(row.start), file.rate.frames(row.end)});
    return audio::merged(std::move(cuts));
}

std::shared_ptr<const std::vector<TimedRow>> read_transcript(const Context& context, Files& files, const Entry& name,
                                                             const mixer::ClipFormat& file) {
    std::vector<TimedRow> rows = read_rows(context, files, name, file);
    std::ranges::stable_sort(rows, {}, [](const TimedRow& row) { return row.start.value; });
    return std::make_shared<const std::vector<TimedRow>>(std::move(rows));
}

}  // namespace mixdown::scene
