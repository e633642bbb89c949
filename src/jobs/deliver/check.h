// Finding a scene's faults without mixing it.
#pragma once

#include <optional>
#include <vector>

#include "jobs/load/request.h"

namespace mixdown::jobs {

struct CheckResult {
    SampleRate rate;
    std::optional<Frames> length;  ///< Unset if it depends on a stream.
    std::size_t files = 0;
    std::vector<Path> unportable;  ///< The files that other machines may decode to other bits.
};

/// Reads every file to its end, but no stream. Throws SceneError with all the errors that it finds, or else
/// MissError for the misses that show without mixing.
CheckResult check(Request request);

/// The same, but it returns the warnings and the notes, and then the errors.
std::vector<Fault> list_faults(Request request);

}  // namespace mixdown::jobs
