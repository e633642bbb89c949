#pragma once

#include "jobs/live/live_session.h"
#include "jobs/load/job.h"
#include "live/player.h"

namespace mixdown::jobs {

/// Works out what is to be played, which for a score with a loudness takes a pass over all of it. Throws InputError.
live::Player::Settings player_settings(Job& job, const LiveRequest& live);

/// Has the extent start on `frame`.
void start_at(live::Extent& extent, const scene::Score& score, Frame frame);

}  // namespace mixdown::jobs
