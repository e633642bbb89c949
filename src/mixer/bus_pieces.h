// How the stages that follow the voices go through a bus's sound.
#pragma once

#include <algorithm>

#include "kernels/mix.h"
#include "mixer/bus_effects.h"
#include "mixer/tile.h"

namespace mixdown::mixer {

/// A bus takes this much through all its steps at a time, while it is in the nearest cache, unless it looks ahead.
inline constexpr Frames kBusPiece = 2048;

template <typename Visit>
void for_each_bus_piece(const Tile& tile, BusId bus, const Visit& visit) {
    for (SpanIndex i = tile.buses[bus].first_span; i != kNoSpan; i = tile.bus_spans[i].next) {
        const BusSpan& span = tile.bus_spans[i];
        const bool whole = std::ranges::any_of(
            std::span(&tile.layers[span.first_layer], span.layers),
            [](const EffectLayer& layer) { return layer.state != nullptr && layer.state->chain.looks_ahead(); });
        for_each_piece(span.frames.within(tile.frames), whole ? tile.capacity() : kBusPiece,
                       [&](FrameRange part) { visit(span, part); });
    }
}

inline void scale_along(const AudioBlock& block, const float* curve) {
    for (float* plane : block.used()) kernels::scale_along(std::span(plane, block.frames), curve);
}

inline void add_scaled(StereoBlock from, double gain, StereoBlock to, kernels::Onto onto = kernels::Onto::block) {
    const kernels::MixInput input{kernels::samples_of(from), sample_gain(gain), sample_gain(gain)};
    kernels::mix({&input, 1}, to, onto);
}

inline void add_block(const AudioBlock& from, const AudioBlock& to) {
    for (int pair = 0; pair < to.pairs(); ++pair) add_scaled(from.pair(pair), 1, to.pair(pair));
}

/// A ramp that is at rest changes nothing. `curve` is working memory.
inline void apply_ramp(const dsp::Ramp& ramp, FrameRange part, const AudioBlock& block, float* curve) {
    if (!ramp.moves_at(part.begin)) return;
    ramp.fill(part, curve);
    scale_along(block, curve);
}

}  // namespace mixdown::mixer
