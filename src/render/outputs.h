// The files of one job, which appear together or not at all.
#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "audio/output_file.h"
#include "scene/score.h"

namespace mixdown::render {

/// The scene's file and every file that it reads. "-" is standard input.
std::vector<std::filesystem::path> files_read(const std::filesystem::path& scene, const scene::Score& score);

class Outputs {
public:
    explicit Outputs(std::vector<std::filesystem::path> inputs) : inputs_(std::move(inputs)) {}
    Outputs(const Outputs&) = delete;
    Outputs& operator=(const Outputs&) = delete;
    ~Outputs();

    /// Throws InputError for one of the inputs, or one that has been added already.
    audio::OutputFile& add(const std::filesystem::path& path);
    /// For an input that has come to light since. Throws InputError if it is one of the outputs.
    void spare(const std::filesystem::path& input) const;
    /// With any parents that it lacks. They go again unless commit() is reached.
    void make_folder(const std::filesystem::path& folder);
    void commit();

private:
    std::vector<std::filesystem::path> inputs_;
    std::deque<audio::Leftover> new_folders_;  ///< Outermost first.
    std::deque<audio::OutputFile> files_;
};

}  // namespace mixdown::render
