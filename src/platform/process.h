// Running another program. No shell is involved, so no argument can be taken for anything else.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/file.h"
#include "platform/signals.h"

namespace mixdown::platform {

struct Invocation {
    std::vector<std::string> arguments;  ///< In UTF-8. The first is looked up on the PATH.
    std::vector<File::Native> shared;

    /// Lets the child reach a scratch or staged file, and returns the path at which it does.
    std::string share(const File& file);
};

struct ExitStatus {
    enum class Kind : std::uint8_t {
        exited,
        killed,
        not_found,
        unknown,  ///< The host program has told the system to discard its children's statuses.
    };
    Kind kind = Kind::exited;
    int number = 0;  ///< The status, or the signal.
};

/// A process that ends no later than this object, or than the program.
class ChildProcess {
public:
    /// Its standard error goes to `errors`. Throws OutputError, but not for a program that is missing.
    ChildProcess(const Invocation& invocation, const File& errors);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// To its standard input. False once it has stopped reading.
    [[nodiscard]] bool write(std::span<const std::byte> bytes);
    void close_input() { input_.close(); }
    /// From its standard output. It falls short only at the end.
    [[nodiscard]] std::optional<std::size_t> read(std::span<std::byte> to);
    ExitStatus wait();

private:
    File input_;
    File output_;
    SignalCleanup::ProcessId id_ = 0;
    std::optional<SignalCleanup> running_;
};

}  // namespace mixdown::platform
