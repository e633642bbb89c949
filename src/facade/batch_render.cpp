#include "facade/batch_render.h"

#include <fmt/core.h>

#include <mutex>
#include <unordered_map>

#include "audio/output/output_set.h"
#include "base/text.h"
#include "scene/compose/row_names.h"

namespace mixdown::facade {
namespace {

constexpr std::pair<const char*, Path RenderOutputs::*> kNamedOutputs[] = {{"-o", &RenderOutputs::mix},
                                                                           {"--stems", &RenderOutputs::stems},
                                                                           {"--report", &RenderOutputs::report},
                                                                           {"--plot", &RenderOutputs::plot},
                                                                           {"--depfile", &RenderOutputs::depfile}};

RenderOutputs outputs_of_row(const Batch& batch, std::size_t row, RenderOutputs outputs) {
    scene::Vars vars = batch.vars(row);
    for (const auto& [option, member] : kNamedOutputs) {
        Path& name = outputs.*member;
        if (name == "-") throw InputError(fmt::format("with --each, {} cannot go to standard output", option));
        if (!name.empty()) name = scene::name_for_row(name, option, vars);
    }
    return outputs;
}

/// Equal for all the names of one file. Nothing for a device such as /dev/null, which any number of rows may write to.
std::optional<std::string> identity_of(const Path& name) {
    const std::optional<audio::FilePlace> place = audio::place_of(name, platform::StandardStream::output);
    if (!place) return std::nullopt;
    if (const auto* id = std::get_if<platform::FileId>(&*place)) return fmt::format("{} {}", id->first, id->second);
    return text_of((std::filesystem::absolute(std::get<Path>(*place)) / "").lexically_normal());
}

void check_names(const Batch& batch, const RenderOutputs& patterns) {
    constexpr std::size_t kMostFaults = 20;
    const scene::Table& table = batch.table();
    std::vector<Fault> faults;
    std::unordered_map<std::string, std::size_t> writers;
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
        for (const auto& [option, member] : kNamedOutputs) {
            const Path& name = outputs.*member;
            const std::optional<std::string> identity = name.empty() ? std::nullopt : identity_of(name);
            const std::size_t first = identity ? writers.try_emplace(*identity, row).first->second : row;
            if (first == row) continue;
            if (name == patterns.*member) {
                throw InputError(
                    fmt::format("every row of {} would write to {}: give {} a name with a column in it, "
                                "such as 'out/${{n}}{}', in single quotes",
                                table.name(), in_quotes(text_of(name)), option, text_of(name.extension())));
            }
            refuse(option, fmt::format("row {} already has the name {}", first + 1, in_quotes(text_of(name))));
        }
    }
    if (!faults.empty()) throw SceneError(std::move(faults));
}

}  // namespace

void render_batch(const Batch& batch, const RenderOutputs& patterns,
                  const std::function<void(const RenderResult&)>& on_rendered) {
    check_names(batch, patterns);
    // Rows share folders, so none may remove one. This set is never committed: in the end it removes the empty ones.
    audio::OutputSet folders({});
    std::mutex folders_mutex;
    batch.run([&](const Request& request, std::size_t row) -> RowEnding {
        const RenderOutputs outputs = outputs_of_row(batch, row, patterns);
        for (const auto& [option, member] : kNamedOutputs) {
            const std::lock_guard lock(folders_mutex);
            folders.make_folder((outputs.*member).parent_path());
        }
        return [&on_rendered, result = render_scene(request, outputs)] { on_rendered(result); };
    });
}

}  // namespace mixdown::facade
