// Drives the Mixer's three stages over a range of the timeline, on a pipeline of threads.
#pragma once

#include "mixer/audition.h"
#include "mixer/mix_engine.h"
#include "render/speed.h"
#include "render/tile_pipeline.h"
#include "scene/score/score.h"

namespace mixdown::render {

/// Takes a tile that has been through every bus, and may change its sound.
using TileVisitor = FunctionRef<void(TileJob&, mixer::MixEngine::Worker&)>;

/// Visits tiles that together cover `range`. If anything has state, those from frame 0 come first, with only the sound
/// that reaches that state; with a limiter that is all of it. No tile is empty.
/// `speed` must be settled.
void mix(const scene::Score& score, FrameRange range, const mixer::Audition& audition, SpeedOptions speed,
         TileVisitor visit);

}  // namespace mixdown::render
