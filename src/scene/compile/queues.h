// Gives the cues on each bus that has a `queue` their turns.
#pragma once

#include "scene/compile/events.h"

namespace mixdown::scene {

/// Fills in the reader's turns. It runs before any anchor is known, since the times in one queue may refer to the cues
/// of any. The faults of single cues are left to their reader.
void settle_queues(const Context& context, const Document& document, EventReader& reader);

}  // namespace mixdown::scene
