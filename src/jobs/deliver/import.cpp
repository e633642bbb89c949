#include "jobs/deliver/import.h"

#include "audio/output/output_set.h"
#include "jobs/load/job.h"
#include "jobs/load/sound_files.h"
#include "platform/threads.h"
#include "scene/import/foreign_text.h"
#include "scene/import/timeline.h"

namespace mixdown::jobs {

void import_scene(const Request& request, const Path& output, bool with_sound) {
    const Path& path = request.scene.file;
    if (const std::string text = scene_of_sounds(request.scene, output.parent_path(), request.overrides.loudness);
        !text.empty()) {
        audio::OutputSet outputs(request.scene.more_sounds);
        outputs.add_input(path);
        outputs.add(output).write(text);
        return outputs.commit();
    }
    if (request.overrides.loudness)
        throw InputError("--loudness is for sound files: give it when you render a timeline");
    const std::string name = scene::name_of_source(path);
    const scene::Document timeline = scene::parse_scene_or_timeline(scene::read_scene(path), name);
    if (!scene::is_timeline(timeline))
        throw SceneError({{name, 0, "", R"(this is no OpenTimelineIO file: it has no "OTIO_SCHEMA")"}});

    scene::ImportedScene imported = scene::import_timeline(timeline, {.folder = path.parent_path(),
                                                                      .media = request.overrides.media,
                                                                      .base = output.parent_path(),
                                                                      .sound = with_sound,
                                                                      .threads = platform::usable_cores()});
    for (const Fault& warning : imported.warnings) {
        if (request.on_fault) request.on_fault(warning);
    }
    if (request.strict) refuse_warnings(imported.warnings);

    imported.media.push_back(path);
    audio::OutputSet outputs(imported.media);
    outputs.add(output).write(scene::scene_text(imported.scene));
    outputs.commit();
}

}  // namespace mixdown::jobs
