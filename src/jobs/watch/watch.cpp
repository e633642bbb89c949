#include "jobs/watch/watch.h"
#include "platform/threads.h"
#include "scene/tables/file_pattern.h"

#include <algorithm>
#include <thread>

namespace mixdown::jobs {
namespace {

constexpr std::chrono::milliseconds kBetweenFileLooks{20};
/// With thousands of files, or a slow drive, looking takes no more than one part in this many of the time.
constexpr int kLookingShare = 20;

/// It is no std::exception, so that nothing on its way takes it for a failure.
struct AttemptAbandoned {};

/// Only a regular file is saved. A folder's time also moves when an output appears in it, and a FIFO's as it is read.
bool same_contents(const std::optional<platform::FileStatus>& a, const std::optional<platform::FileStatus>& b) {
    return a == b || (a && b && a->kind == b->kind && a->kind != platform::FileStatus::Kind::regular);
}

}  // namespace

Watch::Watch(Request request, WatchObserver observer) : request_(std::move(request)), observer_(std::move(observer)) {
    const Path& scene = request_.scene.file;
    const std::optional<platform::FileStatus> status = platform::status_of(scene);
    if (scene == "-" || (status && status->kind != platform::FileStatus::Kind::regular))
        throw InputError("--watch needs a scene that is a file, which can be read again");
    platform::usable_cores();  // Its first call reads files of the system's, which are not to be watched.
    request_.progress = [this, show = std::move(request_.progress)](std::string_view pass, double share) {
        checkpoint();
        if (show) show(pass, share);
    };
}

void Watch::run(FunctionRef<void(const std::shared_ptr<SceneVersion>&)> use) {
    do {
        attempt(use);
    } while (await_save());
    if (observer_failure_) std::rethrow_exception(observer_failure_);
}

void Watch::attempt(FunctionRef<void(const std::shared_ptr<SceneVersion>&)> use) try {
    use(load());
} catch (const AttemptAbandoned&) {
    return;
} catch (const std::exception&) {
    // Ctrl-C also reaches ffmpeg, and a file that is being written is no fault: the next attempt will tell.
    saved_ = saved_ || look();
    if (goes_on() && !saved_) observer_.on_failure(std::current_exception());
}

std::shared_ptr<SceneVersion> Watch::load() {
    attempt_began_ = Clock::now();
    saved_ = false;
    files_.clear();
    if (!request_.video.empty()) files_[request_.video] = platform::status_of(request_.video);
    files_[request_.scene.file] = platform::status_of(request_.scene.file);
    const platform::FileLog log(files_);
    std::shared_ptr<SceneVersion> version = versions_.load(request_);
    for (const Path& file : version->job().files_read()) {
        if (file == "-") throw InputError("--watch cannot read standard input again: put it in a file");
        platform::status_of(file);  // For the log, in case only a child process has read it.
    }
    matches_.clear();
    for (const scene::SourceFile& source : version->job().score().sources) {
        if (source.pattern) matches_[*source.pattern] = scene::matching_files({}, *source.pattern);
    }
    return version;
}

bool Watch::look() {
    const Clock::time_point began = Clock::now();
    bool changed = false;
    for (auto& [path, status] : files_) {
        const std::optional<platform::FileStatus> former = std::exchange(status, platform::status_of(path));
        changed = changed || !same_contents(former, status);
    }
    for (auto& [pattern, files] : matches_) {
        const std::vector<Path> former = std::exchange(files, scene::matching_files({}, pattern));
        changed = changed || former != files;
    }
    next_look_ = began + std::max<Clock::duration>(kBetweenFileLooks, kLookingShare * (Clock::now() - began));
    return changed;
}

bool Watch::goes_on() {
    try {
        ending_ = ending_ || !observer_.goes_on();
    } catch (const std::exception&) {
        observer_failure_ = std::current_exception();
        ending_ = true;
    }
    return !ending_;
}

void Watch::checkpoint() {
    saved_ = saved_ || (Clock::now() >= next_look_ && look());
    if (!goes_on() || saved_) throw AttemptAbandoned();
}

/// A save is over once a look finds nothing new.
bool Watch::await_save() {
    while (goes_on()) {
        std::this_thread::sleep_until(std::min(next_look_, Clock::now() + kBetweenFileLooks));
        if (Clock::now() < next_look_) continue;
        const bool changed = look();
        if (saved_ && !changed) return true;
        saved_ = saved_ || changed;
    }
    return false;
}

}  // namespace mixdown::jobs
