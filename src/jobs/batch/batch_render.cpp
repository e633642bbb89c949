#include "jobs/batch/batch_render.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "audio/output/output_set.h"
#include "base/text.h"
#include "jobs/deliver/file_names.h"
#include "jobs/load/job.h"
#include "platform/file_log.h"
#include "scene/compose/row_names.h"

namespace mixdown::jobs {
namespace {

/// Each name of a file or a folder, with its option.
std::vector<std::pair<const char*, Path*>> names_in(RenderOutputs& outputs) {
    std::vector<std::pair<const char*, Path*>> names;
    names.reserve(outputs.mixes.size());
    for (Path& mix : outputs.mixes) names.emplace_back("-o", &mix);
    names.insert(names.end(), {{"--stems", &outputs.stems},
                               {"--report", &outputs.report},
                               {"--plot", &outputs.plot},
                               {"--depfile", &outputs.depfile},
                               {"--captions", &outputs.captions}});
    return names;
}

RenderOutputs outputs_of_row(const Batch& batch, std::size_t row, RenderOutputs outputs) {
    scene::Vars vars = batch.vars(row);
    for (const auto& [option, place] : names_in(outputs)) {
        Path& name = *place;
        if (name == "-") throw InputError(fmt::format("with --each, {} cannot go to standard output", option));
        if (!name.empty()) name = scene::name_for_row(name, option, vars);
    }
    outputs.format.language = scene::text_for_row(outputs.format.language, "--language", vars);
    return outputs;
}

std::string text_of_id(const platform::FileId& id) { return fmt::format("{} {}", id.first, id.second); }

std::string text_of_place(const Path& place) {
    return text_of((std::filesystem::absolute(place) / "").lexically_normal());
}

/// Equal for all the names of one file. Nothing for a device such as /dev/null, which any number of rows may write to.
std::optional<std::string> identity_of(const Path& name) {
    const std::optional<audio::FilePlace> place = audio::place_of(name, platform::StandardStream::output);
    if (!place) return std::nullopt;
    if (const auto* id = std::get_if<platform::FileId>(&*place)) return text_of_id(*id);
    return text_of_place(std::get<Path>(*place));
}

/// The row that writes each file or folder, by its identity_of().
using Writers = std::unordered_map<std::string, std::size_t>;

/// Only the identity of a place that has no file yet ends in a slash.
bool exists_already(const Writers::value_type& writer) { return !writer.first.ends_with('/'); }

Writers check_names(const Batch& batch, RenderOutputs patterns) {
    constexpr std::size_t kMostFaults = 20;
    const scene::Table& table = batch.table();
    std::vector<Fault> faults;
    Writers writers;
    for (std::size_t row = 0; row < batch.rows() && faults.size() < kMostFaults; ++row) {
        const auto refuse = [&](std::string_view option, std::string_view message) {
            faults.push_back(
                {table.name(), table.line(row), "", fmt::format("row {}: {}: {}", row + 1, option, message)});
        };
        RenderOutputs outputs;
        try {
            outputs = outputs_of_row(batch, row, patterns);
        } catch (const SceneError& error) {
            const Fault& fault = error.faults().front();
            if (!faults.empty() && faults.back().message.ends_with(fault.message)) break;  // The pattern's own.
            refuse(fault.file, fault.message);
            continue;
        }
        const auto names = names_in(outputs);
        for (std::size_t index = 0; index < names.size(); ++index) {
            const char* option = names[index].first;
            const Path& name = *names[index].second;
            const std::optional<std::string> identity = name.empty() ? std::nullopt : identity_of(name);
            const std::size_t first = identity ? writers.try_emplace(*identity, row).first->second : row;
            if (first == row) continue;
            if (name == *names_in(patterns)[index].second) {
                throw InputError(
                    fmt::format("every row of {} would write to {}: give {} a name with a column in it, "
                                "such as 'out/${{n}}{}', in single quotes",
                                table.name(), in_quotes(text_of(name)), option, text_of(name.extension())));
            }
            refuse(option, fmt::format("row {} already has the name {}", first + 1, in_quotes(text_of(name))));
        }
    }
    if (!faults.empty()) throw SceneError(std::move(faults));
    return writers;
}

/// Loads every row, to see that none reads a file which an output would replace.
void protect_inputs(const Batch& batch, const RenderOutputs& patterns, Writers writers) {
    platform::FileStates inputs;
    std::vector<std::pair<Path, std::size_t>> stems;
    {
        // It also has the files of a row that fails to load.
        const platform::FileLog log(inputs);
        batch.survey([&](const Request& request, std::size_t row) -> RowEnding {
            const Job job(request);
            if (patterns.stems.empty()) return {};
            std::vector<Path> files = stem_files(job.score(), outputs_of_row(batch, row, patterns).stems);
            return [&stems, row, files = std::move(files)] {
                for (const Path& file : files) stems.emplace_back(file, row);
            };
        });
    }
    for (const auto& [file, row] : stems) {
        if (const std::optional<std::string> identity = identity_of(file)) writers.try_emplace(*identity, row);
    }
    for (const auto& [input, status] : inputs) {
        if (!status || status->kind != platform::FileStatus::Kind::regular) continue;
        const auto writer = writers.find(text_of_id(status->id));
        if (writer == writers.end()) continue;
        const std::size_t row = writer->second;
        throw SceneError(
            {{batch.table().name(), batch.table().line(row), "",
              fmt::format("row {}: an output would overwrite the input {}", row + 1, in_quotes(text_of(input)))}});
    }
}

/// Whether such a file is there yet would depend on which row runs first.
void refuse_outputs_as_inputs(const Job& job, const Writers& writers) {
    for (const Path& input : job.files_read()) {
        std::error_code gone;
        const auto writer = writers.find(text_of_place(std::filesystem::canonical(input, gone) / "."));
        if (gone || writer == writers.end()) continue;
        throw InputError(fmt::format("{} is an output of row {}, and rows run in no fixed order",
                                     in_quotes(text_of(input)), writer->second + 1));
    }
}

}  // namespace

void write_batch(const Batch& batch, const RenderOutputs& patterns,
                 const std::function<RowEnding(Job&, const RenderOutputs&)>& write) {
    const Writers writers = check_names(batch, patterns);
    if (std::ranges::any_of(writers, exists_already)) protect_inputs(batch, patterns, writers);

    // Rows share folders, so none may remove one. This set is never committed: in the end it removes the empty ones.
    audio::OutputSet folders({});
    std::mutex folders_mutex;
    batch.run([&](const Request& request, std::size_t row) -> RowEnding {
        RenderOutputs outputs = outputs_of_row(batch, row, patterns);
        check_output_names(request, outputs);
        for (const auto& [option, name] : names_in(outputs)) {
            const std::lock_guard lock(folders_mutex);
            folders.make_folder(name->parent_path());
        }
        Job job(request);
        refuse_outputs_as_inputs(job, writers);
        return write(job, outputs);
    });
}

}  // namespace mixdown::jobs
