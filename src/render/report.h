#pragma once

#include <span>
#include <string>

#include "audio/output_file.h"
#include "render/cues.h"
#include "render/meters.h"
#include "render/perform.h"

namespace mixdown::render {

/// What a render came to.
struct Findings {
    const scene::Score& score;
    FrameRange range;
    const Outcome& outcome;
    const Meters& meters;
    std::span<const Cue> cues;
};

void write_report(audio::OutputFile& file, const Findings& findings, const std::string& sha256,
                  std::span<const std::string> warnings);

}  // namespace mixdown::render
