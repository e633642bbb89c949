// Two pieces that continue one file on one bus, as an editor's razor leaves them, have no edge between them.
#pragma once

#include "scene/compile/events.h"
#include "scene/score/score_data.h"

namespace mixdown::scene {

/// Takes the declick away wherever one voice goes on from the very place and time at which another ends.
void join_pieces(ScoreData& data, EventReader& reader);

}  // namespace mixdown::scene
