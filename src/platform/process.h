// Running another program. No shell is involved, so no argument can be taken for anything else.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/file.h"
#include "platform/stand_in.h"

namespace mixdown::platform {

struct Invocation {
    std::vector<std::string> arguments;  ///< In UTF-8. The first is looked up on the PATH.
    std::vector<File::Native> shared;
    std::vector<std::shared_ptr<const StandIn>> stand_ins;

    /// Lets the child reach a scratch or staged file, and returns the path at which it does. The file is either
    /// complete, for the child to read, or empty, for it to write. It must outlive the child. Throws OutputError.
    std::string share(const File& file);
};

/// For Invocation::share(): the path at which a child finds this very file, if there is one.
std::optional<Path> path_for_child(const File& file);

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
    void close_input();
    /// From its standard output, after close_input(). It falls short only at the end.
    [[nodiscard]] std::optional<std::size_t> read(std::span<std::byte> to);
    /// Throws OutputError if what it wrote to a shared file cannot be kept.
    ExitStatus wait();

private:
    struct Running;  ///< Each platform has its own.

    ExitStatus wait_for_exit();

    std::vector<std::shared_ptr<const StandIn>> stand_ins_;
    std::unique_ptr<Running> running_;  ///< Null if the program is missing, and once it has ended.
};

}  // namespace mixdown::platform
