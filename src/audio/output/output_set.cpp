#include "audio/output/output_set.h"

#include <fmt/core.h>

#include "base/errors.h"
#include "base/windows_names.h"

namespace mixdown::audio {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_overwriting(const Path& output, const Path& input) {
    throw InputError(fmt::format(R"(the output "{}" would overwrite the input "{}")", text_of(output), text_of(input)));
}

}  // namespace

std::optional<FilePlace> place_of(const Path& path, platform::StandardStream stream) {
    using enum platform::FileStatus::Kind;
    const auto status = path == "-" ? platform::File::standard(stream).status() : platform::status_of(path);
    if (path == "-" && (!status || status->kind != regular)) return std::nullopt;
    if (status) return status->kind == device ? std::nullopt : std::optional<FilePlace>(status->id);
    std::error_code error;
    Path place = fs::weakly_canonical(follow_links(path), error);
    return error ? std::nullopt : std::optional<FilePlace>(std::move(place));
}

OutputSet::OutputSet(const std::vector<Path>& inputs) {
    for (const Path& input : inputs) add_input(input);
}

OutputSet::~OutputSet() {
    files_.clear();
    for (; !new_folders_.empty(); new_folders_.pop_back()) {
        std::error_code ignored;
        fs::remove(new_folders_.back().path(), ignored);
    }
}

void OutputSet::add_input(const Path& input) {
    const std::optional<FilePlace> place = place_of(input, platform::StandardStream::input);
    if (!place) return;
    if (const auto output = outputs_.find(*place); output != outputs_.end()) refuse_overwriting(output->second, input);
    inputs_.emplace(*place, input);
}

OutputFile& OutputSet::add(const Path& path) {
    if (const std::string name = text_of(path.filename()); fit_for_file_name(name) != name) {
        throw InputError(fmt::format(R"(cannot write "{}": on Windows, a name cannot hold any of {})", text_of(path),
                                     kReservedOnWindows));
    }
    if (path == "-" && std::exchange(standard_output_taken_, true)) {
        throw InputError("only one output can go to standard output");
    }
    if (const std::optional<FilePlace> place = place_of(path, platform::StandardStream::output)) {
        if (const auto input = inputs_.find(*place); input != inputs_.end()) refuse_overwriting(path, input->second);
        if (!outputs_.emplace(*place, path).second)
            throw InputError(fmt::format("two outputs would go to \"{}\"", text_of(path)));
    }
    return files_.emplace_back(path);
}

void OutputSet::make_folder(const Path& folder) {
    Path part;
    for (const Path& name : folder) {
        part /= name;
        const platform::SignalGuard until_registered;
        std::error_code error;
        if (!fs::is_directory(part, error) && fs::create_directory(part, error)) new_folders_.emplace_back(part);
        if (error) throw OutputError(fmt::format("cannot make the folder \"{}\": {}", text_of(part), error.message()));
    }
}

void OutputSet::withdraw(const OutputFile& file) {
    files_.remove_if([&](const OutputFile& one) { return &one == &file; });
}

void OutputSet::commit() {
    for (OutputFile& file : files_) file.finish();
    const platform::SignalGuard all_or_none;
    for (OutputFile& file : files_) file.commit();
    new_folders_.clear();
}

}  // namespace mixdown::audio
