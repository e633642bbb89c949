// What a caller asks of a scene, whether it is the command line, the library or a binding.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/fault.h"
#include "base/paths.h"
#include "render/mix_job.h"
#include "scene/compile/load.h"

namespace mixdown::jobs {

/// What faults call a scene that has no file.
inline constexpr const char* kSceneInMemory = "scene";

struct SceneSource {
    Path file;  ///< "-" is standard input. If it is empty, the next two hold the scene.
    std::string json;
    Path folder;                                   ///< Where the paths in `json` count from.
    std::shared_ptr<const std::string> file_text;  ///< Set if `file` has been read already.
    std::vector<Path> more_sounds;                 ///< To be mixed with `file`, which is then a sound file too.
};

/// Times, as a scene would write them.
struct RangeRequest {
    std::optional<std::string> from;
    std::optional<std::string> to;
};

struct Request {
    SceneSource scene;
    scene::Overrides overrides;
    Path video;  ///< Its picture gives the scene a length, a frame rate and a timecode.
    RangeRequest range;
    render::SpeedOptions speed;
    bool strict = false;  ///< A warning fails the job. A note never does.

    /// Hears of each warning and note as it arises. Errors are thrown.
    std::function<void(const Fault&)> on_fault;
    /// To cancel the job, it throws: the exception reaches the caller, and no output appears.
    render::Progress progress;
    /// Lets jobs share the clips that they decode. Without one, the job has its own.
    audio::ClipLibrary* library = nullptr;
    /// Is given the scene once that has loaded. While a score is kept, later jobs share its prepared clips too.
    std::function<void(std::shared_ptr<const scene::Score>)> on_loaded;
};

}  // namespace mixdown::jobs
