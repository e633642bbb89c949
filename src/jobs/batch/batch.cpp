#include "jobs/batch/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>

#include "base/text.h"
#include "platform/parallel.h"
#include "platform/threads.h"
#include "scene/compose/row_names.h"
#include "scene/import/foreign_text.h"

namespace mixdown::jobs {
namespace {

/// The clips that rows have in common. A library keeps all that it has opened, so once it is full of files that single
/// rows have used, the next rows get a new one.
class SharedClips {
public:
    std::shared_ptr<audio::ClipLibrary> library() {
        constexpr std::size_t kSpareFiles = 100;
        const std::lock_guard lock(mutex_);
        if (!library_ || library_->file_count() > 2 * most_files_of_a_row_ + kSpareFiles)
            library_ = std::make_shared<audio::ClipLibrary>();
        return library_;
    }

    /// A prepared clip lives as long as a score that plays it, so the latest is kept for the next row.
    void note(std::shared_ptr<audio::ClipLibrary> library, std::shared_ptr<const scene::Score> score) {
        Loaded loaded{std::move(library), std::move(score)};
        const std::lock_guard lock(mutex_);
        most_files_of_a_row_ = std::max(most_files_of_a_row_, loaded.score->inputs.size());
        std::swap(latest_, loaded);
    }

private:
    struct Loaded {
        std::shared_ptr<audio::ClipLibrary> library;
        std::shared_ptr<const scene::Score> score;
    };

    std::mutex mutex_;
    std::shared_ptr<audio::ClipLibrary> library_;
    Loaded latest_;
    std::size_t most_files_of_a_row_ = 0;
};

/// Hands rows out to threads, and ends them in order.
class RowQueue {
public:
    using End = std::function<void(std::size_t row, const RowEnding&)>;

    RowQueue(std::size_t rows, std::size_t most_ahead, End end)
        : rows_(rows), most_ahead_(most_ahead), end_(std::move(end)) {}

    /// Nothing once all rows are taken, or the batch has stopped.
    std::optional<std::size_t> take() {
        std::unique_lock lock(mutex_);
        room_.wait(lock, [&] { return stopped_ || taken_ < ended_ + most_ahead_; });
        return stopped_ || taken_ == rows_ ? std::nullopt : std::optional(taken_++);
    }

    void finish(std::size_t row, RowEnding ending) {
        const std::lock_guard lock(mutex_);
        try {
            waiting_.emplace(row, std::move(ending));
            for (; !stopped_ && waiting_.contains(ended_); ++ended_) end_(ended_, waiting_.extract(ended_).mapped());
        } catch (...) {
            stopped_ = std::current_exception();
        }
        room_.notify_all();
    }

    void throw_if_stopped() const {
        if (stopped_) std::rethrow_exception(stopped_);
    }

private:
    std::size_t rows_;
    std::size_t most_ahead_;
    End end_;

    std::mutex mutex_;
    std::condition_variable room_;
    std::size_t taken_ = 0;
    std::size_t ended_ = 0;
    std::map<std::size_t, RowEnding> waiting_;
    std::exception_ptr stopped_;
};

bool tells_rows_apart(const scene::Table& table, std::size_t column) {
    constexpr std::size_t kLongestKey = 80;
    std::vector<std::string_view> keys;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const std::string_view key = keys.emplace_back(table.cell(row, column).text);
        if (key.empty() || key.size() > kLongestKey || key.find(scene::kUndecoded) != std::string_view::npos)
            return false;
    }
    std::ranges::sort(keys);
    return std::ranges::adjacent_find(keys) == keys.end();
}

std::optional<std::size_t> find_key_column(const scene::TableFile& file) {
    const scene::Table& table = file.table;
    for (const std::optional<std::size_t> column :
         {table.column_named(file.file.pattern ? "name" : "id"), std::optional<std::size_t>(0)}) {
        if (column && tells_rows_apart(table, *column)) return column;
    }
    return std::nullopt;
}

Request with_scene_read(Request request, const scene::TableFile& table) {
    SceneSource& source = request.scene;
    if (source.file == "-" && table.file.path == "-")
        throw InputError("the scene and the table cannot both come from standard input");
    for (const auto& [name, value] : request.overrides.vars) {
        const std::optional<std::size_t> column = table.table.column_named(name);
        if (!column || table.table.yields(*column)) continue;
        throw InputError(
            fmt::format("--var gives {}, which is also a column of {}", in_quotes(name), table.table.name()));
    }
    if (!source.file.empty()) source.file_text = std::make_shared<const std::string>(scene::read_scene(source.file));
    return request;
}

/// A pattern's files count from the working folder, and a scene's from its own. Whole paths serve both.
std::shared_ptr<const scene::TableFile> seen_from(const SceneSource& source,
                                                  std::shared_ptr<const scene::TableFile> table) {
    if (!table->file.pattern || (source.file.parent_path() / ".").lexically_normal() == ".") return table;
    return scene::table_of_files({}, std::filesystem::absolute(*table->file.pattern));
}

scene::Document parse_top_file(const SceneSource& source) {
    return source.file.empty() ? scene::Document::parse(source.json, kSceneInMemory)
                               : scene::parse_scene_or_timeline(*source.file_text, scene::name_of_source(source.file));
}

}  // namespace

std::shared_ptr<const scene::TableFile> read_batch_table(const Path& path) {
    if (scene::names_a_pattern({}, path)) return scene::table_of_files({}, path);
    std::shared_ptr<const scene::TableFile> file = scene::read_table(path);
    if (file->table.rows() == 0)
        file->table.refuse(0, "the table has no row below its header, so there is nothing to do");
    return file;
}

Batch::Batch(Request request, std::shared_ptr<const scene::TableFile> table, RowObserver observer)
    : request_(with_scene_read(std::move(request), *table)),
      table_(seen_from(request_.scene, std::move(table))),
      observer_(std::move(observer)),
      top_file_(parse_top_file(request_.scene)),
      key_column_(find_key_column(*table_)) {}

std::string Batch::key(std::size_t row) const {
    return key_column_ ? std::string(table().cell(row, *key_column_).text) : std::to_string(row + 1);
}

scene::Vars Batch::vars(std::size_t row) const {
    scene::Vars vars(request_.overrides.vars, scene::TableRow{table_, row});
    vars.declare(top_file_);
    return vars;
}

void Batch::survey(const Work& work) const {
    Request quiet = request_;
    quiet.on_fault = {};
    quiet.progress = {};
    quiet.overrides.read_streams = false;
    run(work, quiet, [](const scene::TableRow& /*row*/, const RowEnding& ending) {
        try {
            ending();
        } catch (const InputError&) {
            return;  // The row will fail again when it is run.
        }
    });
}

void Batch::run(const Work& work, const Request& of_all, const RowObserver& observer) const {
    const int cores = of_all.speed.threads > 0 ? of_all.speed.threads : platform::usable_cores();
    const int workers = static_cast<int>(std::min<std::size_t>(cores, rows()));
    SharedClips clips;

    const auto do_row = [&](std::size_t row) -> RowEnding {
        const std::shared_ptr<audio::ClipLibrary> library = clips.library();
        std::vector<Fault> warnings;
        RowEnding result;
        try {
            Request request = of_all;
            request.overrides.row = {table_, row};
            request.speed.threads = cores / workers;
            request.progress = {};
            request.library = library.get();
            request.on_fault = [&](const Fault& fault) { warnings.push_back(fault); };
            request.on_loaded = [&](std::shared_ptr<const scene::Score> score) {
                clips.note(library, std::move(score));
            };
            if (!request.video.empty()) {
                scene::Vars row_vars = vars(row);
                request.video = path_of(scene::text_for_row(text_of(request.video), "--video", row_vars));
            }
            if (adjust) adjust(request, row);
            result = work(request, row);
        } catch (...) {
            result = [failure = std::current_exception()] { std::rethrow_exception(failure); };
        }
        return [&of_all, warnings = std::move(warnings), result = std::move(result)] {
            if (of_all.on_fault) std::ranges::for_each(warnings, of_all.on_fault);
            if (result) result();
        };
    };

    // One slow row may hold this many finished ones back before the threads wait for it.
    constexpr std::size_t kRowsAheadOfAThread = 64;
    RowQueue queue(rows(), kRowsAheadOfAThread * workers, [&](std::size_t row, const RowEnding& ending) {
        observer({table_, row}, ending);
        if (of_all.progress) of_all.progress("rows", static_cast<double>(row + 1) / static_cast<double>(rows()));
    });
    platform::parallel_for(workers, workers, [&](std::size_t /*worker*/) {
        while (const std::optional<std::size_t> row = queue.take()) queue.finish(*row, do_row(*row));
    });
    queue.throw_if_stopped();
}

}  // namespace mixdown::jobs
