// A scene's tags, cover and chapters, as a file takes them.
#pragma once

#include "audio/output/metadata.h"
#include "scene/score/score.h"

namespace mixdown::jobs {

Fault fault_at(scene::SceneSpot spot, const std::string& message, Severity severity);

/// For a file that holds `range`. A chapter that is under way at its start begins there. Reads the cover, and throws
/// SceneError if that fails.
audio::Metadata metadata_of(const scene::Score& score, FrameRange range);

class Job;
/// Gives the job a warning on each chapter that starts at or past the end of a scene of `length`.
void warn_of_lost_chapters(Job& job, Frames length);

}  // namespace mixdown::jobs
