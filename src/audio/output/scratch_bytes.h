// Reading back a file that has been written out of sight.
#pragma once

#include "audio/bytes/bytes.h"
#include "audio/output/output_file.h"

namespace mixdown::audio {

/// All that `file` holds now. It must outlive the result, whose failures are OutputErrors.
Bytes bytes_of_scratch(const platform::File& file);

/// Appends all of `file` to `output`.
void copy_scratch(const platform::File& file, OutputFile& output);

}  // namespace mixdown::audio
