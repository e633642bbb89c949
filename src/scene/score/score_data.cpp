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
                   overrides.media, overrides.threads},
                  vars, sources, reading_messages)),
      standard_input_taken(overrides.row.has_value()) {
    migrate(document, overrides.picture, reading_messages);
    if (overrides.row && overrides.row->source->file.path != "-") sources.push_back(overrides.row->source->file);
}

}  // namespace mixdown::scene
