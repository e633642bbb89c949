// Spans of a file, as a list in the scene or as a table: its cuts and its transcript.
#pragma once

#include "audio/analysis/spans.h"
#include "scene/compile/files.h"
#include "scene/score/cue_notes.h"

namespace mixdown::scene {

// Each has a message for rows that lie past the end of the `file`.

audio::Spans read_cuts(const Context& context, Files& files, const Entry& cut, const mixer::ClipFormat& file);
std::shared_ptr<const std::vector<TimedRow>> read_transcript(const Context& context, Files& files, const Entry& name,
                                                             const mixer::ClipFormat& file);

}  // namespace mixdown::scene
