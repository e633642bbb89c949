#include "scene/score/score_data.h"

#include "scene/compose/compose.h"
#include "scene/score/migration.h"

namespace mixdown::scene {

ScoreData::ScoreData(Document parsed, Path scene_folder, Overrides options)
    : overrides(std::move(options)),
      folder(std::move(scene_folder)),
      vars(overrides.vars, overrides.row),
      document(
          compose(std::move(parsed),
                  {folder, overrides.read_files, [&](std::string_view name) { return overrides.inputs.contains(name); },
                   overrides.media, overrides.threads, overrides.picture ? overrides.picture->timecode : std::nullopt,
                   overrides.picture ? std::optional(overrides.picture->fps) : std::nullopt},
                  vars, sources, reading_messages)),
      standard_input_taken(overrides.row.has_value()) {
    migrate(document, overrides.picture, reading_messages);
    if (!overrides.row) return;
    const SourceFile& table = overrides.row->source->file;
    if (table.path != "-") sources.push_back({table.path, table.sha256, {}, table.pattern});
    if (overrides.row->index == 0) std::ranges::copy(table.messages, std::back_inserter(reading_messages));
}

}  // namespace mixdown::scene
