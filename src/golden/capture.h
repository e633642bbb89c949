#pragma once

#include "base/paths.h"
#include "golden/golden.h"
#include "mastering/levels.h"
#include "render/mix_job.h"

namespace mixdown::golden {

struct CaptureOptions {
    Path folder;  ///< The scene's. The golden's paths count from it.
    render::SpeedOptions speed;

    bool outline = true;
    render::Progress progress;
};

struct Capture {
    Golden golden;  ///< With no options.
    render::MixOutcome outcome;
    std::optional<mastering::Levels> levels;  ///< If the scene expects any.
};

/// Renders a score that was loaded with `library`. Throws InputError.
Capture capture(const scene::Score& score, audio::ClipLibrary& library, const CaptureOptions& options);

/// A file's path as a golden keeps it.
std::string path_from(const Path& folder, const Path& file);

}  // namespace mixdown::golden
