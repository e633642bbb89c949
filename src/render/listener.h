// Those who want to hear a render. Each is called on every lap, from any of the relay's threads, perhaps with no
// frames; it does what it can at once, and the rest at a Station of its own.
#pragma once

#include "mixer/tile.h"
#include "render/relay.h"

namespace mixdown::render {

/// Hears each bus as it leaves its fader and ducks, before the loudness gain.
class BusListener {
public:
    virtual ~BusListener() = default;
    /// `part` is what the tile holds of the range that was asked for.
    virtual void hear(Lap& lap, mixer::Tile& tile, FrameRange part) = 0;
};

/// Hears finished sound, in -1..1, and leaves it as it is.
class SoundListener {
public:
    virtual ~SoundListener() = default;
    /// `first` counts from the start of the full render.
    virtual void hear(Lap& lap, Frame first, StereoBlock block) = 0;
};

}  // namespace mixdown::render
