// The consumers of a render's sound. Each is called for every tile, from any of the pipeline's threads, perhaps with no
// frames. Work that depends on the order of the tiles belongs in an OrderedStage of the listener's own.
#pragma once

#include "mixer/tile.h"
#include "render/tile_pipeline.h"

namespace mixdown::render {

/// Hears each bus as it leaves its fader and ducks, before the loudness gain.
class BusListener {
public:
    virtual ~BusListener() = default;
    /// `part` is what the tile holds of the range that was asked for.
    virtual void hear(TileJob& job, mixer::Tile& tile, FrameRange part) = 0;
};

/// Hears finished sound, in -1..1 unless it is a stem that is not clamped, and leaves it as it is. Mono comes as the
/// same samples on two planes.
class SoundListener {
public:
    virtual ~SoundListener() = default;
    /// `first` counts from the start of the full render.
    virtual void hear(TileJob& job, Frame first, const AudioBlock& block) = 0;

    /// Whether it is to be told, after each block of a mix with a limiter, the gain that each frame was given.
    [[nodiscard]] virtual bool hears_limiter() const { return false; }
    virtual void hear_limiter(TileJob& /*job*/, Frame /*first*/, std::span<const float> /*gains*/) {}
};

}  // namespace mixdown::render
