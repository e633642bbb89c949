#include "jobs/batch/goldens.h"

#include <fmt/format.h>

#include <set>

#include "audio/output/output_set.h"
#include "base/text.h"
#include "golden/capture.h"
#include "golden/explain.h"
#include "golden/places.h"
#include "jobs/deliver/expectations.h"
#include "jobs/load/job.h"

namespace mixdown::jobs {
namespace {

using golden::BatchGolden;
using golden::Golden;
using golden::GoldenFile;

/// Past these, a golden would be too long to read, and leaves the outline out.
constexpr std::uint32_t kMostOutlinedEvents = 10'000;
constexpr std::uint32_t kMostOutlinedEventsOfABatch = 200'000;

struct FreshGolden {
    GoldenFile file;
    std::set<Path> files_read;
    std::vector<std::string> misses;  ///< Of the scene's `expect`.
    std::set<std::string> failed_rows;
};

const Golden& first_golden(const GoldenFile& file) {
    const auto* batch = std::get_if<BatchGolden>(&file);
    return batch != nullptr ? batch->rows.front().golden : std::get<Golden>(file);
}

void take_kept_options(const golden::GoldenOptions& kept, Request& request) {
    scene::Overrides& overrides = request.overrides;
    const auto from_scene = [&](const std::string& path) {
        return (request.scene.file.parent_path() / path_of(path)).lexically_normal();
    };
    if (request.video.empty() && !overrides.duration && !kept.video.empty()) request.video = from_scene(kept.video);
    if (overrides.media.empty()) std::ranges::transform(kept.media, std::back_inserter(overrides.media), from_scene);
    if (!overrides.loudness) overrides.loudness = kept.loudness;
    if (!overrides.seed) overrides.seed = kept.seed;
    if (!overrides.duration && request.video.empty()) overrides.duration = kept.duration;
    if (!overrides.layout) overrides.layout = kept.layout;
    overrides.vars.insert(kept.vars.begin(), kept.vars.end());
}

std::string kept_path(const Request& request, const Path& path) {
    return path.empty() ? "" : golden::path_from(absolute(request.scene.file).parent_path(), absolute(path));
}

golden::GoldenOptions options_of(const Request& request) {
    const scene::Overrides& overrides = request.overrides;
    golden::GoldenOptions options{overrides.seed,   overrides.duration, overrides.vars,
                                  overrides.layout, overrides.loudness, kept_path(request, request.video)};
    for (const Path& folder : overrides.media) options.media.push_back(kept_path(request, folder));
    return options;
}

FreshGolden render_one(const Request& request, std::uint32_t most_outlined_events) {
    Job job(request);
    job.waive_misses();
    const scene::Score& score = job.score();
    golden::Capture made = golden::capture(score, job.library(),
                                           {.folder = request.scene.file.parent_path(),
                                            .speed = request.speed,

                                            .outline = score.event_count() <= most_outlined_events,
                                            .progress = request.progress});
    made.golden.options = options_of(request);

    FreshGolden fresh;
    for (const Fault& miss : missed_expectations(score, made.golden.frames, made.levels ? &*made.levels : nullptr))
        fresh.misses.push_back(miss.text());
    for (Path& file : job.files_read()) fresh.files_read.insert(std::move(file));
    fresh.file = std::move(made.golden);
    job.add(made.outcome);
    job.collect_late_warnings();
    job.enforce_strictness();
    job.check_inputs_unchanged();
    return fresh;
}

FreshGolden render_rows(const Request& request, const std::shared_ptr<const scene::TableFile>& table,
                        const RowObserver& on_row) {
    const Batch batch(request, table, on_row);
    const Path& path = table->file.path;
    BatchGolden rows{.table = path == "-" ? "-" : kept_path(request, path)};
    FreshGolden all;
    for (std::size_t row = 0; row < batch.rows(); ++row) all.failed_rows.insert(batch.key(row));

    const auto most_events = static_cast<std::uint32_t>(
        std::min<std::size_t>(kMostOutlinedEvents, kMostOutlinedEventsOfABatch / batch.rows()));
    batch.run([&](const Request& of_row, std::size_t row) -> RowEnding {
        return [&, key = batch.key(row), fresh = render_one(of_row, most_events)] {
            rows.rows.push_back({key, std::get<Golden>(fresh.file)});
            rows.rows.back().golden.options = options_of(request);  // With a video's name as it was given.
            all.failed_rows.erase(key);
            all.files_read.insert(fresh.files_read.begin(), fresh.files_read.end());
            for (const std::string& miss : fresh.misses)
                all.misses.push_back(fmt::format("row {}: {}", in_quotes(key), miss));
        };
    });
    all.file = std::move(rows);
    return all;
}

FreshGolden render_golden(Request request, const GoldenRequest& goldens, const std::optional<GoldenFile>& kept) {
    if (kept) take_kept_options(first_golden(*kept).options, request);
    if (goldens.table) return render_rows(request, goldens.table, goldens.on_row);
    const BatchGolden* batch = kept ? std::get_if<BatchGolden>(&*kept) : nullptr;
    if (batch == nullptr) return render_one(request, kMostOutlinedEvents);
    if (batch->table == "-")
        throw InputError("this golden's table came from standard input: give it again with --each");
    const Path table = (request.scene.file.parent_path() / path_of(batch->table)).lexically_normal();
    return render_rows(request, read_batch_table(table), goldens.on_row);
}

std::vector<std::string> unportable_inputs(const GoldenFile& file) {
    std::set<std::string> paths;
    const auto add = [&](const Golden& golden) {
        for (const golden::GoldenInput& input : golden.inputs) {
            if (!input.portable) paths.insert(input.path);
        }
    };
    if (const auto* batch = std::get_if<BatchGolden>(&file)) {
        for (const BatchGolden::Row& row : batch->rows) add(row.golden);
    } else {
        add(std::get<Golden>(file));
    }
    return {paths.begin(), paths.end()};
}

}  // namespace

GoldenUpdate update_golden(const Request& request, const GoldenRequest& goldens) {
    using enum GoldenUpdate::Change;
    GoldenUpdate update{golden::golden_path(request.scene.file, goldens.folder)};
    std::optional<GoldenFile> kept;
    try {
        kept = golden::read_golden(update.golden);
    } catch (const InputError&) {
        update.was_unreadable = true;
    }
    const FreshGolden fresh = render_golden(request, goldens, kept);
    if (!fresh.failed_rows.empty()) return {update.golden, none};

    if (kept) update.change = golden::differences(*kept, fresh.file).empty() ? same : changed;
    if (kept != fresh.file) {
        audio::OutputSet outputs({fresh.files_read.begin(), fresh.files_read.end()});
        outputs.make_folder(update.golden.parent_path());
        outputs.add(update.golden).write(golden::to_json(fresh.file));
        outputs.commit();
    }
    update.unportable = unportable_inputs(fresh.file);
    return update;
}

GoldenCheck check_golden(const Request& request, const GoldenRequest& goldens) {
    const Path path = golden::golden_path(request.scene.file, goldens.folder);
    std::optional<GoldenFile> kept = golden::read_golden(path);
    const FreshGolden fresh = render_golden(request, goldens, kept);
    GoldenCheck check{.files_read = {fresh.files_read.begin(), fresh.files_read.end()}};
    if (!kept) {
        check.differences = {fmt::format(R"(there is no "{}": "mixdown golden update" makes it)", text_of(path))};
    } else {
        const int release = first_golden(*kept).release;
        if (auto* batch = std::get_if<BatchGolden>(&*kept))
            std::erase_if(batch->rows,
                          [&](const BatchGolden::Row& row) { return fresh.failed_rows.contains(row.key); });
        check.differences = golden::differences(*kept, fresh.file);
        if (!check.differences.empty() && release < golden::kRelease) {
            check.differences.push_back(fmt::format(
                "release {} made this golden, and release {} can sound different: the changelog has the upgrade step",
                release, golden::kRelease));
        }
    }
    for (const std::string& key : fresh.failed_rows)
        check.differences.push_back(fmt::format("row {} cannot be rendered", in_quotes(key)));
    check.differences.insert(check.differences.end(), fresh.misses.begin(), fresh.misses.end());
    return check;
}

}  // namespace mixdown::jobs
