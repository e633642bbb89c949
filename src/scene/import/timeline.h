// From an editor's OpenTimelineIO file to the scene that it stands for.
#pragma once

#include <vector>

#include "base/paths.h"
#include "base/units.h"
#include "scene/json/document.h"

namespace mixdown::scene {

struct TimelineOptions {
    Path folder;              ///< The timeline's. This and the next two count from the working folder.
    std::vector<Path> media;  ///< Where files that are not at their paths are looked for.
    Path base;                ///< Where the scene's paths are to count from.
    bool sound = true;
    /// It will lie beneath a scene, which may have another `fps` or `start_timecode`. So its times are seconds.
    bool included = false;
    SampleRate rate;  ///< The mix's, on whose samples its clips are to meet.
    bool read_files = true;
    int threads = 1;
};

struct ImportedScene {
    Document scene;  ///< It has the timeline's name, and each value the line of what it came from.
    std::vector<Fault> warnings;
    std::vector<Path> media;
};

bool is_timeline(const Document& document);

/// Throws SceneError.
ImportedScene import_timeline(const Document& timeline, const TimelineOptions& options);

/// As a file: a line for each setting, marker, shot, bus and event.
std::string scene_text(const Document& scene);

}  // namespace mixdown::scene
