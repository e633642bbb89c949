// What happens to temporary files and child processes when a signal ends the program.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <string>

namespace mixdown::audio {

/// For a program to call once, at start-up. SIGINT, SIGTERM and SIGHUP still end it, unless it was started with them
/// ignored, but leave nothing behind. A closed pipe and a file size limit become write errors instead of signals.
void clean_up_on_signals();

/// While one exists on any thread, those signals wait: put one round the commits of outputs that belong together.
/// It is also a lock, so keep it brief. They may nest.
class Uninterrupted {
public:
    Uninterrupted();
    Uninterrupted(const Uninterrupted&) = delete;
    Uninterrupted& operator=(const Uninterrupted&) = delete;
    ~Uninterrupted();

private:
    sigset_t previous_mask_{};
};

/// While it exists, a signal removes that file or empty folder, or kills that process. The newest goes first.
class Leftover {
public:
    explicit Leftover(std::string path) : Leftover(std::move(path), 0) {}
    explicit Leftover(pid_t process) : Leftover({}, process) {}
    Leftover(const Leftover&) = delete;
    Leftover& operator=(const Leftover&) = delete;
    ~Leftover();

    [[nodiscard]] const std::string& path() const { return path_; }

    /// Safe in a signal handler.
    static void remove_all() noexcept;

private:
    Leftover(std::string path, pid_t process);

    std::string path_;
    pid_t process_;
    Leftover* next_ = nullptr;
};

}  // namespace mixdown::audio
