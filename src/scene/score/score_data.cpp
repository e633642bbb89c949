#include "scene/score/score_data.h"

#include "scene/compose/compose.h"
#include "scene/score/migration.h"

namespace mixdown::scene {

ScoreData::ScoreData(Document parsed, Path scene_folder, Overrides options)
    : overrides(std::move(options)),
      folder(std::move(scene_folder)),
      vars(overrides.vars, overrides.row),
      document(compose(
          std::move(parsed),
          {folder, overrides.read_files, [&](std::string_view name) { return overrides.inputs.contains(name); },
           overrides.media, overrides.threads, [this](std::string_view written) { return picture_clock(written); }},
          vars, sources, reading_messages)),
      standard_input_taken(overrides.row.has_value()) {
    if (const Node named = document.root().find(Key::video); named.is(Kind::string)) {
        try {
            open_video(named.text());
        } catch (const InputError& error) {
            throw SceneError({document.fault_at(named, error.what())});
        }
    }
    migrate(document, overrides.picture, reading_messages);
    if (!overrides.row) return;
    const SourceFile& table = overrides.row->source->file;
    if (table.path != "-") sources.push_back({table.path, table.sha256, {}, table.pattern});
    if (overrides.row->index == 0) std::ranges::copy(table.messages, std::back_inserter(reading_messages));
}

void ScoreData::open_video(std::string_view written) {
    if (overrides.picture || written.empty() || written.find('\0') != std::string_view::npos) return;
    if (overrides.duration) throw InputError("--duration cannot go with a video, which gives the length");
    if (!overrides.read_files) throw InputError("this scene may read no file");
    video = audio::probe_video(folder / path_of(written));
    overrides.picture = {video->frame_rate, video->duration, video->contents.timecode};
}

PictureClock ScoreData::picture_clock(std::string_view written) try {
    open_video(written);
    return overrides.picture ? PictureClock{overrides.picture->timecode, overrides.picture->fps} : PictureClock{};
} catch (const InputError&) {
    return {};  // It is reported once its place is known.
}

}  // namespace mixdown::scene
