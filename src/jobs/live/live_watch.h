// Playing a scene on a device, and going on with each version of it that is saved.
#pragma once

#include <exception>
#include <functional>

#include "jobs/live/live_session.h"

namespace mixdown::jobs {

struct LiveWatchObserver {
    /// Told the status about 25 times a second; nothing while nothing plays. Once it returns false, the watch ends.
    std::function<bool(const std::optional<LiveStatus>&)> on_status;
    /// A new version is heard from that frame on.
    std::function<void(Frame, SampleRate)> on_playing;
    /// It has played to its end. The next one will start from the beginning.
    std::function<void()> on_end;
    /// Told why a version could not be played. The one before plays on.
    std::function<void(const std::exception_ptr&)> on_failure;
};

/// `live` has no `control` or `record`. Throws OutputError if the device fails.
void watch_live(Request request, const LiveRequest& live, const LiveWatchObserver& observer);

}  // namespace mixdown::jobs
