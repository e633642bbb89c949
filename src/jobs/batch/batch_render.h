// Rendering each row of a batch to files of its own.
#pragma once

#include "jobs/batch/batch.h"
#include "jobs/deliver/render.h"

namespace mixdown::jobs {

/// The paths in `patterns` take each row's vars, and their missing folders are made. Before anything is written, it
/// throws SceneError if two outputs would have one name, an output would replace any row's input, or a cell would lead
/// a name out of its folder. `on_rendered` is part of each good row's ending.
void render_batch(const Batch& batch, const RenderOutputs& patterns,
                  const std::function<void(const RenderResult&)>& on_rendered);

}  // namespace mixdown::jobs
