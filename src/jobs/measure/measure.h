// Measuring finished files, and holding them against a specification.
#pragma once

#include <string>
#include <vector>

#include "base/paths.h"
#include "report/measurement.h"

namespace mixdown::jobs {

struct MeasureRequest {
    std::string standard;
    Path expect;
    Path sheet;
};

struct Measurements {
    std::vector<report::Measurement> files;
    std::vector<Fault> errors;  ///< One for each file that could not be measured.
};

/// A folder stands for the sound and video files in it and in its folders. It writes the sheet. Throws InputError for a
/// fault in the request, and OutputError.
Measurements measure(const std::vector<Path>& files_or_folders, const MeasureRequest& request, int threads);

/// Its findings, and what there was to say about reading it.
std::vector<Fault> warnings_of(const report::Measurement& measured);

}  // namespace mixdown::jobs
