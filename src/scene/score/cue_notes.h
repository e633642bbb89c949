// What a scene knows of a cue beyond its sound.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audio/analysis/analysis.h"

namespace mixdown::scene {

/// A stretch of a file: a cut, or a caption with its text.
struct TimedRow {
    Seconds start;
    Seconds end;
    std::string text;
};

struct CueNotes {
    std::shared_ptr<const std::vector<TimedRow>> transcript;  ///< In order of start.
    std::shared_ptr<const audio::Analysis> analysis;
    bool by_speech = false;  ///< It is prepared by where its speech is.
    std::optional<audio::Alignment> alignment;

    [[nodiscard]] bool any() const { return transcript || analysis || alignment; }
};

}  // namespace mixdown::scene
