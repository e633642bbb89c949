// The passes over a whole schedule, for what one event cannot know by itself.
//
// Recorded control events change nothing here about the scene's own, since they could not while it played.
#pragma once

#include "scene/compile/events.h"
#include "scene/score/score_data.h"

namespace mixdown::scene {

/// Follows the routing through time. A cycle of parents is broken with a warning; any other is a fault.
void check_routing(ScoreData& data, Diagnostics& faults);

/// Gives each `set` of a voice's effects the clips of the start that it will meet.
void bind_effect_sets(ScoreData& data, EventReader& reader, Diagnostics& faults);

/// Announces the voices that ducks with a look-ahead wait for.
void add_announcements(ScoreData& data, Diagnostics& faults);

/// Measures the clips that a duck with a threshold may have to follow.
void measure_words(ScoreData& data);
void measure_levels(const mixer::Action& action);

}  // namespace mixdown::scene
