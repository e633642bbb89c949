// The files of one job, which appear together or not at all.
#pragma once

#include <deque>
#include <list>
#include <map>
#include <variant>
#include <vector>

#include "audio/output/output_file.h"

namespace mixdown::audio {

/// What writing to a path would change: the file that is there, or else the place where one would be made.
using FilePlace = std::variant<platform::FileId, Path>;

/// Nothing for a device such as /dev/null. "-" stands for the file that the shell has put behind `stream`, if any.
std::optional<FilePlace> place_of(const Path& path, platform::StandardStream stream);

class OutputSet {
public:
    explicit OutputSet(const std::vector<Path>& inputs);
    OutputSet(const OutputSet&) = delete;
    OutputSet& operator=(const OutputSet&) = delete;
    ~OutputSet();

    /// Throws InputError for one of the inputs, or one that has been added already.
    OutputFile& add(const Path& path);
    /// For an input that has come to light since. Throws InputError if it is one of the outputs.
    void add_input(const Path& input);
    /// With any parents that it lacks. They go again unless commit() is reached.
    void make_folder(const Path& folder);
    /// Takes a file out again, so that it never appears.
    void withdraw(const OutputFile& file);
    void commit();

private:
    std::map<FilePlace, Path> inputs_;
    std::map<FilePlace, Path> outputs_;
    bool standard_output_taken_ = false;
    std::deque<platform::SignalCleanup> new_folders_;  ///< Outermost first.
    std::list<OutputFile> files_;
};

}  // namespace mixdown::audio
