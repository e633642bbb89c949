#pragma once

#include "base/paths.h"
#include "golden/golden.h"
#include "render/mix_job.h"

namespace mixdown::golden {

struct Capture {
    Golden golden;  ///< With no options.
    render::MixOutcome outcome;
};

/// Renders the score. The golden's paths count from `folder`, which is the scene's. `meters` hear the mix too.
/// Throws InputError.
Capture capture(const scene::Score& score, const Path& folder, render::SpeedOptions speed,
                render::SoundListener* meters = nullptr);

}  // namespace mixdown::golden
