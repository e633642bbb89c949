// A video with a sound track for each row of a table.
#pragma once

#include "jobs/batch/batch.h"
#include "jobs/deliver/render.h"

namespace mixdown::jobs {

/// The one mix of `outputs` is the video. Their other names are patterns, as for write_batch(). The video is written
/// only if every row has gone well, and it returns whether it was. Throws InputError and OutputError.
bool render_tracks(const Request& request, const Path& table, const RenderOutputs& outputs,
                   const RowObserver& observer);

}  // namespace mixdown::jobs
