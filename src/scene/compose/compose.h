// From a scene's files and tables to one document, which has no var, `include`, `each` or `if` left in it.
#pragma once

#include <functional>
#include <vector>

#include "scene/compose/vars.h"

namespace mixdown::scene {

struct PictureClock {
    std::optional<std::string> start_timecode;
    std::optional<Rational> fps;
};

struct ComposeOptions {
    Path folder;  ///< The top file's. All paths in the result count from it.
    bool read_files = true;
    /// Whether the caller has a sound in memory under this name.
    std::function<bool(std::string_view)> is_in_memory;
    std::vector<Path> media;  ///< For timelines, before any folder that the scene names.
    int threads = 1;
    /// For a scene that gives no timecode or rate. It is told the scene's `video`, which is empty if there is none.
    std::function<PictureClock(std::string_view video)> picture_clock;
};

/// Declares the scene's vars in `vars`, and adds the files that it reads to `sources`. `top` may be a timeline, and
/// `warnings` gets what there is to say about timelines. Throws SceneError.
Document compose(Document top, const ComposeOptions& options, Vars& vars, std::vector<SourceFile>& sources,
                 std::vector<Fault>& warnings);

}  // namespace mixdown::scene
