// Writing each row of a batch to files of its own.
#pragma once

#include "jobs/batch/batch.h"
#include "jobs/deliver/render.h"

namespace mixdown::jobs {

/// The paths in `patterns` take each row's vars, and their missing folders are made. Before anything is written, it
/// throws SceneError if two outputs would have one name, an output would replace any row's input, or a cell would lead
/// a name out of its folder. `write` runs on any thread, with a row's scene and its own names.
void write_batch(const Batch& batch, const RenderOutputs& patterns,
                 const std::function<RowEnding(Job&, const RenderOutputs&)>& write);

}  // namespace mixdown::jobs
