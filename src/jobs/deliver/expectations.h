// Holding a mix against the scene's `expect`.
#pragma once

#include <optional>
#include <vector>

#include "render/meters.h"
#include "scene/score/score.h"

namespace mixdown::jobs {

/// The misses of the full render, which has `length`. Without `meters`, no level is checked. `metered_rate`
/// is for meters that have not heard the scene's own rate.
std::vector<Fault> missed_expectations(const scene::Score& score, Frames length, const render::Meters* meters,
                                       std::optional<SampleRate> metered_rate = {});

}  // namespace mixdown::jobs
