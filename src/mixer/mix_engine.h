// The one Mixer. It does not know whether a file or a device drives it.
#pragma once

#include "mixer/bus_stage.h"
#include "mixer/planner.h"
#include "mixer/voice_stage.h"

namespace mixdown::mixer {

/// A tile goes through three stages:
///
///     planner.plan(tile, until, commands);   one tile after another
///     worker.voices.run(tile);               any thread, any order, with its streamed clips pinned
///     buses.run(tile, worker.scratch);       one tile after another, for each bus
///
/// Then tile.sound(kMaster) is ready for mastering::Mastering.
class MixEngine {
public:
    /// What one thread needs for its tiles.
    struct Worker {
        Worker(const Setup& setup, Frames tile_frames) : tile(setup, tile_frames), voices(setup), scratch(setup) {}

        Tile tile;
        VoiceStage voices;
        BusStage::Scratch scratch;
    };

    explicit MixEngine(const Setup& setup) : planner(setup), buses(setup) {}

    Planner planner;
    BusStage buses;
};

}  // namespace mixdown::mixer
