// What a file's extension leads other programs to expect.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jobs/deliver/render.h"

namespace mixdown::jobs {

/// Throws InputError if the mix's name asks for a format that cannot be written.
void check_output_name(const Request& request, const RenderOutputs& outputs);

/// One remark if `path` has the extension of a format other than `written`, such as "WAV" or "SVG", and else none.
std::vector<std::string> remark_on_name(const Path& path, std::string_view written);

}  // namespace mixdown::jobs
