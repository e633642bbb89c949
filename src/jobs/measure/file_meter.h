// Plays a file through the meters.
#pragma once

#include "base/paths.h"
#include "report/measurement.h"

namespace mixdown::jobs {

/// With no limits and no misses. Throws InputError, also for a file that is damaged.
report::Measurement meter_file(const Path& path, int track, int threads);

}  // namespace mixdown::jobs
