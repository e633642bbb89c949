#pragma once

#include <filesystem>
#include <vector>

#include "golden/golden.h"
#include "render/speed.h"
#include "scene/fault.h"

namespace mixdown::golden {

struct Capture {
    Golden golden;
    std::vector<scene::Fault> warnings;
    std::vector<std::filesystem::path> files_read;
};

/// Renders the scene. Throws InputError.
Capture capture(const std::filesystem::path& scene, const Options& options, render::Speed speed);

}  // namespace mixdown::golden
