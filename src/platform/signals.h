// What happens to temporary files and child processes when a signal ends the program.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/paths.h"

namespace mixdown::platform {

/// What main() was given, in UTF-8 and without the program's name.
std::vector<std::string> program_arguments(int count, char** arguments);

/// For a program to call once, at start-up; a library must not.
/// - SIGINT, SIGTERM and SIGHUP still end it, unless it was started with them ignored, but leave nothing behind.
/// - A closed pipe and a file size limit become write errors instead of signals.
/// - A child's exit status can be read, even if the program was started with SIGCHLD ignored.
/// - No file can take the place of a standard stream that is closed.
/// - It may open as many files as the system lets it.
void prepare_program();

/// While one exists on any thread, those signals wait: put one round the commits of outputs that belong together.
/// It is also a lock, so keep it brief. They may nest.
class SignalGuard {
public:
    SignalGuard();
    SignalGuard(const SignalGuard&) = delete;
    SignalGuard& operator=(const SignalGuard&) = delete;
    ~SignalGuard();
};

/// While it exists, a signal removes that file or empty folder, or kills that process. The newest goes first.
class SignalCleanup {
public:
    using ProcessId = std::intptr_t;

    explicit SignalCleanup(Path path, ProcessId process = 0);
    SignalCleanup(const SignalCleanup&) = delete;
    SignalCleanup& operator=(const SignalCleanup&) = delete;
    ~SignalCleanup();

    [[nodiscard]] const Path& path() const { return path_; }

    /// Safe in a signal handler.
    static void run_all() noexcept;

private:
    static inline SignalCleanup* newest = nullptr;

    Path path_;
    ProcessId process_;
    SignalCleanup* older_ = nullptr;
    SignalCleanup* newer_ = nullptr;
};

/// While it exists, the first Ctrl-C is only noted. A second one ends the program as usual.
class FirstInterrupt {
public:
    FirstInterrupt();
    FirstInterrupt(const FirstInterrupt&) = delete;
    FirstInterrupt& operator=(const FirstInterrupt&) = delete;
    ~FirstInterrupt();

    [[nodiscard]] bool came() const;
};

}  // namespace mixdown::platform
