// Takes stems through the master's filters and effects in such a way that they still add up to the mix.
#pragma once

#include <span>
#include <vector>

#include "dsp/swept_filter.h"
#include "mixer/tile.h"

namespace mixdown::mixer {

/// Whether a StemStage can follow that effect: it is linear, or a gain that depends on the level.
bool stems_can_follow(const effects::EffectSettings& effect);

/// Each stem has linear effects of its own. A compressor or a gate is keyed by the sum of the stems at its input, so it
/// gives each of them the gain that it gives the mix. It must see the tiles in order. It allocates, so it is for
/// renders.
class StemStage {
public:
    StemStage(const Setup& setup, std::size_t stems);

    /// In place. Each of `stems` covers the tile.
    void run(Tile& tile, std::span<const AudioBlock> stems);

private:
    void run_layer(Tile& tile, const EffectLayer& layer, bool present, FrameRange part);

    const Setup& setup_;
    std::vector<dsp::SweptFilter> filters_;  ///< A highpass and a lowpass for each pair of each stem.
    std::vector<AudioBuffer> dry_;
    std::vector<AudioBuffer> wet_;
    AudioBuffer sum_;
    Buffer<float> curve_;
};

}  // namespace mixdown::mixer
