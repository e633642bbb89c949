// What may be written under which name. A wrong extension is more likely a slip than a wish, and could cost a file.
#pragma once

#include "jobs/deliver/render.h"

namespace mixdown::jobs {

/// Throws InputError unless `path` has one of `extensions`, which have spaces between them, or has none, or is a
/// device.
void check_name(const Path& path, std::string_view what, std::string_view extensions);

/// Throws InputError for a name that does not suit what would be written to it.
void check_output_names(const Request& request, const RenderOutputs& outputs);

}  // namespace mixdown::jobs
