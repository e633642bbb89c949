#pragma once

#include "mixer/tile.h"
#include "scene/score/score.h"

namespace mixdown::render {

/// For a tile that has been through every bus. Throws InputError, with the bus and the time, if the master has samples
/// that are too large for what follows to work on.
void check_overflow(const scene::Score& score, mixer::Tile& tile);

}  // namespace mixdown::render
