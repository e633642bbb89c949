// Running ffmpeg and ffprobe.
#pragma once

#include <initializer_list>
#include <span>
#include <string>

#include "audio/bytes/scratch_file.h"
#include "base/function_ref.h"
#include "platform/process.h"

namespace mixdown::audio {

class OutputFile;

struct FfmpegCall : platform::Invocation {
    /// The start of a call of "ffmpeg" or "ffprobe" that prints errors and nothing else.
    explicit FfmpegCall(const char* program);

    void add(std::initializer_list<std::string> more) { arguments.insert(arguments.end(), more); }
    /// `-i`, in a form that can name no option or protocol, nor lead to one through a playlist.
    void add_local_input(const std::string& path);
};

struct FfmpegResult {
    bool found = false;
    bool succeeded = false;
    std::string complaint;  ///< The first line of its standard error, or else how it failed.
};

/// A call that is running. It is killed if it goes before finish().
class FfmpegProcess {
public:
    explicit FfmpegProcess(const FfmpegCall& call) : process_(call, errors_.file()) {}

    /// To its standard input. False once it has stopped reading; finish() then says why.
    [[nodiscard]] bool write(std::span<const std::byte> bytes) { return process_.write(bytes); }
    /// Ends its input, gives its standard output to `take` and waits for it.
    FfmpegResult finish(FunctionRef<void(std::span<const std::byte>)> take);
    /// The same, with its standard output in a string.
    FfmpegResult finish(std::string& output);
    /// For a call that writes `file`. It may succeed although the file is not whole, so read that back.
    void finish_writing(const platform::File& file, const OutputFile& destination);

private:
    ScratchFile errors_;
    platform::ChildProcess process_;
};

/// Throws the OutputError for a `file` that ffmpeg has left unfinished on its way to `destination`. ffmpeg may not say
/// that its disk is full, so this finds out.
[[noreturn]] void fail_writing(const platform::File& file, const OutputFile& destination, const std::string& symptom);

}  // namespace mixdown::audio
