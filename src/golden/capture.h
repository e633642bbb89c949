#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "golden/golden.h"
#include "render/speed.h"

namespace mixdown::golden {

struct Capture {
    Golden golden;
    std::vector<std::string> warnings;
    std::vector<std::filesystem::path> files_read;
};

/// Renders the scene. Throws InputError.
Capture capture(const std::filesystem::path& scene, const Options& options, render::Speed speed);

}  // namespace mixdown::golden
