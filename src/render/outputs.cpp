#include "render/outputs.h"

#include <fmt/core.h>

namespace mixdown::render {
namespace {

namespace fs = std::filesystem;

/// For "-", the file that the shell has put behind that stream, if it is one.
fs::path behind_dash(const fs::path& path, const char* stream) {
    std::error_code ignored;
    return path == "-" && fs::is_regular_file(stream, ignored) ? stream : path;
}

void refuse_overwriting(const fs::path& output, const fs::path& input) {
    if (!audio::same_file(behind_dash(output, "/dev/stdout"), behind_dash(input, "/dev/stdin"))) return;
    throw InputError(
        fmt::format("the output \"{}\" would overwrite the input \"{}\"", output.string(), input.string()));
}

}  // namespace

std::vector<fs::path> files_read(const fs::path& scene, const scene::Score& score) {
    std::vector<fs::path> files{scene};
    for (const auto& input : score.inputs) files.push_back(input->path);
    for (const scene::StreamInfo& stream : score.streams) files.push_back(stream.path.empty() ? "-" : stream.path);
    return files;
}

Outputs::~Outputs() {
    files_.clear();
    for (; !new_folders_.empty(); new_folders_.pop_back()) {
        std::error_code ignored;
        fs::remove(new_folders_.back().path(), ignored);
    }
}

void Outputs::spare(const fs::path& input) const {
    for (const audio::OutputFile& file : files_) refuse_overwriting(file.path(), input);
}

audio::OutputFile& Outputs::add(const fs::path& path) {
    const fs::path place = behind_dash(path, "/dev/stdout");
    for (const fs::path& input : inputs_) refuse_overwriting(path, input);
    for (const audio::OutputFile& file : files_) {
        if (path == "-" && file.path() == "-") throw InputError("only one output can go to standard output");
        if (audio::same_file(place, behind_dash(file.path(), "/dev/stdout")))
            throw InputError(fmt::format("two outputs would go to \"{}\"", path.string()));
    }
    return files_.emplace_back(path);
}

void Outputs::make_folder(const fs::path& folder) {
    fs::path part;
    for (const fs::path& name : folder) {
        part /= name;
        const audio::Uninterrupted until_registered;
        std::error_code error;
        if (fs::create_directory(part, error)) new_folders_.emplace_back(part.string());
        if (error) throw OutputError(fmt::format("cannot make the folder \"{}\": {}", part.string(), error.message()));
    }
}

void Outputs::commit() {
    for (audio::OutputFile& file : files_) file.finish();
    const audio::Uninterrupted all_or_none;
    for (audio::OutputFile& file : files_) file.commit();
    new_folders_.clear();
}

}  // namespace mixdown::render
