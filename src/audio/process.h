// Running ffmpeg and ffprobe. No shell is involved, so no file's name can be taken for anything else.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "audio/descriptor.h"
#include "base/function_ref.h"

namespace mixdown::audio {

struct Command {
    std::vector<std::string> arguments;  ///< The first is looked up on the PATH.
    std::vector<int> descriptors;        ///< Those that the child inherits.

    void add(std::initializer_list<std::string> more) { arguments.insert(arguments.end(), more); }
    /// `-i`, in a form that can name no option or protocol, nor lead to one through a playlist.
    void add_local_input(const std::filesystem::path& path);
    /// Hands `file` to the child, and returns the path at which the child finds it.
    std::string share(const Descriptor& file);
};

/// The start of a command that prints errors and nothing else.
Command ffmpeg_tool(const char* program);

struct Outcome {
    bool found = false;
    bool succeeded = false;
    std::string complaint;  ///< The first line of its standard error, or else how it failed.
};

/// Waits for the program, giving its standard output to `take`. If that throws, the program is killed.
Outcome run(const Command& command, FunctionRef<void(std::span<const std::byte>)> take);

}  // namespace mixdown::audio
