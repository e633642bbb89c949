// The thread that reads streamed files ahead of the callback.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "base/ring.h"
#include "live/periodic_thread.h"
#include "live/warnings.h"
#include "mixer/commands.h"

namespace mixdown::live {

/// Frames of a clip that should be in memory until the mixer reaches `until`.
struct PrefetchRequest {
    std::shared_ptr<const mixer::Clip> clip;
    FrameRange frames;
    Frame until = 0;
    bool urgent = false;  ///< The timeline waits for it.
};

/// An urgent PrefetchRequest that cannot be met.
struct LoadFailure {
    const mixer::Clip* clip = nullptr;
    Frame until = 0;  ///< The PrefetchRequest's.
};

class Loader {
public:
    /// `planned` is how far the mixer has got.
    Loader(const std::atomic<Frame>& planned, SampleRate rate, Warnings& warnings);

    Ring<PrefetchRequest> requests{1 << 13};  ///< From the callback.
    Ring<LoadFailure> failures{1 << 13};      ///< To it.
    std::atomic<std::uint64_t> answered = 0;  ///< Counts urgent requests, met or not.

    /// Has the beginning read of what the command will start on frame `due`, if anything.
    void expect(const mixer::Command& command, Frame due);
    /// Reads a shorter beginning on the calling thread, for a command that may be applied at once.
    void read_beginning(const mixer::Command& command, Frame due);
    /// Works on the calling thread until all that has been asked for is in memory, or has failed.
    void catch_up();
    /// Throws if its thread has failed.
    void check() const { thread_.check(); }

private:
    void for_each_beginning(const mixer::Command& command, Frame due, Seconds length,
                            FunctionRef<void(PrefetchRequest)> visit) const;
    /// False if there was nothing to do.
    bool read_next();
    std::optional<PrefetchRequest> next_piece();
    void read(const PrefetchRequest& request);
    void end_leases();

    const std::atomic<Frame>& planned_;
    SampleRate rate_;
    Warnings& warnings_;

    std::mutex reading_;  ///< Held by whoever pops `requests` and pushes `failures`.
    std::mutex mutex_;    ///< For the two lists, and never held while a file is read.
    std::deque<PrefetchRequest> queue_;
    std::multimap<Frame, std::shared_ptr<const void>> leases_;  ///< Each keeps frames pinned, until that frame.
    PeriodicThread thread_;
};

}  // namespace mixdown::live
