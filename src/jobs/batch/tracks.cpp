#include "jobs/batch/tracks.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "audio/output/output_set.h"
#include "base/text.h"
#include "jobs/batch/batch_render.h"
#include "jobs/deliver/file_names.h"
#include "jobs/deliver/mix_file.h"
#include "jobs/load/job.h"

namespace mixdown::jobs {
namespace {

/// Each holds a temporary file open.
constexpr std::size_t kMostTracks = 100;

/// What a row's own columns say of its track.
struct TrackRow {
    std::string language;
    std::string title;
    audio::TrackRole role = audio::TrackRole::main;
    std::optional<Layout> layout;
    std::vector<std::string> solo;
};

TrackRow read_track_row(const scene::Table& table, std::size_t row) {
    const auto cell = [&](std::string_view name) {
        const std::optional<std::size_t> column = table.column_named(name);
        return std::string(column ? table.used_cell(row, *column).text : "");
    };
    const auto refuse = [&](std::string_view name, std::string_view wanted) {
        throw InputError(fmt::format("{}: the column {} takes {}, not {}", table.describe(row), in_quotes(name), wanted,
                                     in_quotes(cell(name))));
    };
    TrackRow track{.language = lower_case(cell("language")),
                   .title = cell("title"),
                   .layout = Layout::named(lower_case(cell("channels")))};
    if (!track.language.empty() && !is_language_code(track.language))
        refuse("language", "three letters of ISO 639-2, such as eng or deu");
    if (!track.layout && !cell("channels").empty()) refuse("channels", Layout::keys_in_words());
    if (track.title.find('\0') != std::string::npos) refuse("title", "text");
    if (!cell("solo").empty()) track.solo = {cell("solo")};
    if (cell("role").empty()) return track;
    constexpr std::array<std::string_view, 4> kRoles{"main", "dub", "description", "commentary"};
    const std::ptrdiff_t role = std::ranges::find(kRoles, lower_case(cell("role"))) - kRoles.begin();
    if (role == std::ssize(kRoles)) refuse("role", alternatives(kRoles));
    track.role = static_cast<audio::TrackRole>(role);
    return track;
}

}  // namespace

bool render_tracks(const Request& request, const Path& table, const RenderOutputs& outputs,
                   const RowObserver& observer) {
    if (outputs.mixes.size() != 1 || !audio::is_video_name(outputs.first_mix()))
        throw InputError("--tracks needs one -o, with a name that ends in " + audio::video_extensions_in_words());
    if (text_of(outputs.first_mix()).find("${") != std::string::npos)
        throw InputError("--tracks writes one video, so -o takes no column; --each writes one for each row");
    check_output_names(request, outputs);
    Batch batch(request, read_batch_table(table), observer);
    if (batch.rows() > kMostTracks)
        throw InputError(fmt::format("--tracks: a video can have at most {} tracks", kMostTracks));
    std::vector<TrackRow> rows(batch.rows());
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = read_track_row(batch.table(), row);
    batch.adjust = [&](Request& of_row, std::size_t row) {
        if (of_row.overrides.row) of_row.overrides.row->is_read_by_caller = true;
        if (rows[row].layout) of_row.overrides.layout = rows[row].layout;
    };

    audio::OutputSet files({});
    audio::OutputFile& output = files.add(outputs.first_mix());
    RenderOutputs patterns = outputs;
    patterns.mixes.clear();
    patterns.keep_sound = false;
    std::deque<TrackFile> sounds(rows.size());
    std::vector<audio::VideoFacts> pictures;
    std::vector<Path> inputs;
    write_batch(batch, patterns, [&](Job& job, RenderOutputs of_row) -> RowEnding {
        const std::size_t row = job.request().overrides.row.value_or(scene::TableRow{}).index;
        of_row.mixes = outputs.mixes;
        of_row.track = &sounds[row];
        of_row.audition.solo = rows[row].solo;
        render_job(job, of_row);
        return [&, picture = job.video().value_or(audio::VideoFacts{}), read = job.files_read()] {
            if (!pictures.empty() && picture.path != pictures.front().path)
                throw InputError("all the tracks need the same picture");
            pictures.push_back(picture);
            inputs.insert(inputs.end(), read.begin(), read.end());
        };
    });
    if (pictures.size() < rows.size()) return false;

    for (const Path& input : inputs) files.add_input(input);
    audio::VideoSound sound{.metadata = sounds.front().metadata, .keep_old_sound = outputs.keep_sound};
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const audio::SoundFileSettings& settings = sounds[row].settings;
        sound.tracks.push_back({sounds[row].sound.file(), settings.format, settings.rate, rows[row].language,
                                rows[row].title, rows[row].role});
    }
    std::vector<Fault> warnings;
    for (const std::string& warning : audio::mux_video(pictures.front(), sound, output))
        warnings.push_back({.message = warning});
    if (request.on_fault) std::ranges::for_each(warnings, request.on_fault);
    if (request.strict) refuse_warnings(warnings);
    files.commit();
    return true;
}

}  // namespace mixdown::jobs
