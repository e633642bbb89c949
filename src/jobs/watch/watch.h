// Doing a job again whenever its scene, or anything that the scene reads, is saved.
#pragma once

#include <chrono>
#include <exception>
#include <functional>

#include "jobs/watch/scene_versions.h"
#include "platform/file_log.h"

namespace mixdown::jobs {

/// One thread at a time calls these.
struct WatchObserver {
    /// Asked many times a second, also during a job. False ends the watch, and so does an exception.
    std::function<bool()> goes_on;
    /// Told why a version could not be used. The watch goes on.
    std::function<void(const std::exception_ptr&)> on_failure;
};

/// It looks at the files' sizes, times and identities in turn. Unlike the system's notices, that works the same on a
/// network drive, through links, and for a file or a folder that is replaced or is not there yet.
class Watch {
public:
    using Clock = std::chrono::steady_clock;

    /// Throws InputError for a scene that is no file.
    Watch(Request request, WatchObserver observer);

    /// Gives `use` the scene as it stands, and again after each save.
    void run(FunctionRef<void(const std::shared_ptr<SceneVersion>&)> use);

    /// For `use` to call during long work. It throws if the watch is to end or there has been another save, and run()
    /// catches that. The request's `progress` calls it too.
    void checkpoint();

    /// When it began to load the present version.
    [[nodiscard]] Clock::time_point attempt_began() const { return attempt_began_; }

private:
    void attempt(FunctionRef<void(const std::shared_ptr<SceneVersion>&)> use);
    std::shared_ptr<SceneVersion> load();
    /// Whether any file differs from the last look.
    bool look();
    /// False if the watch is to end first.
    bool await_save();
    bool goes_on();

    Request request_;
    WatchObserver observer_;
    SceneVersions versions_;
    platform::FileStates files_;
    std::map<Path, std::vector<Path>> matches_;  ///< Of each pattern that the scene has.
    Clock::time_point attempt_began_;
    Clock::time_point next_look_;
    bool saved_ = false;
    bool ending_ = false;
    std::exception_ptr observer_failure_;
};

}  // namespace mixdown::jobs
