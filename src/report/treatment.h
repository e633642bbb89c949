// What was done to a cue's recording, for the report and the review page.
#pragma once

#include "render/cues.h"

namespace mixdown::report {

/// Times are the file's.
struct Treatment {
    struct Gain {
        Seconds from;
        Seconds to;
        Decibels gain;
    };

    bool analysed = false;
    bool spliced = false;
    std::vector<std::pair<Seconds, Seconds>> speech;  ///< The phrases that play.
    std::vector<FrameRange> spoken;                   ///< The same on the timeline.
    std::optional<Decibels> floor;
    std::vector<std::pair<Seconds, Seconds>> removed;  ///< All of the file that does not play.
    std::optional<std::vector<Gain>> ride;
};

/// It analyses the file if the render has not.
Treatment treatment_of(const scene::Score& score, const render::Cue& cue);

/// For an aligned clip, its fields in JSON, each after a comma.
std::string alignment_fields(const scene::Score& score, std::uint32_t tag);

}  // namespace mixdown::report
