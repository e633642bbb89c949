// From the names that --solo and --mute give, to what the mixer is to hear.
#pragma once

#include <string>
#include <vector>

#include "mixer/audition.h"
#include "scene/score/score.h"

namespace mixdown::render {

/// Names of buses.
struct AuditionRequest {
    std::vector<std::string> solo;
    std::vector<std::string> mute;

    [[nodiscard]] bool narrows() const { return !solo.empty() || !mute.empty(); }
    /// Such as "solo dialog, music; mute narrator".
    [[nodiscard]] std::string text() const;
};

/// Throws InputError for a name that is no bus of the score, or that is in both lists.
mixer::Audition plan_audition(const scene::Score& score, const AuditionRequest& request);

}  // namespace mixdown::render
