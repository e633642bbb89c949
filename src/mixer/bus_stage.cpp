#include "mixer/bus_stage.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "kernels/mix.h"
#include "mixer/ducking.h"

namespace mixdown::mixer {
namespace {

/// A bus takes this much through all its steps at a time, while it is in the nearest cache.
constexpr Frames kBusPiece = 2048;

template <typename Visit>
void for_each_bus_piece(const Tile& tile, BusId bus, const Visit& visit) {
    for (SpanIndex i = tile.buses[bus].first_span; i != kNoSpan; i = tile.bus_spans[i].next) {
        const BusSpan& span = tile.bus_spans[i];
        for_each_piece(span.frames.within(tile.frames), kBusPiece, [&](FrameRange part) { visit(span, part); });
    }
}

void scale_along(const AudioBlock& block, const float* curve) {
    for (float* plane : block.used()) kernels::scale_along(std::span(plane, block.frames), curve);
}

void add_scaled(StereoBlock from, double gain, StereoBlock to, kernels::Onto onto = kernels::Onto::block) {
    const kernels::MixInput input{kernels::samples_of(from), sample_gain(gain), sample_gain(gain)};
    kernels::mix({&input, 1}, to, onto);
}

void apply_level(const Tile& tile, const GainProduct& level, FrameRange part, const AudioBlock& block, float* curve) {
    if (level.count > 0) {
        tile.fill(level, part, curve);
        scale_along(block, curve);
    }
    if (level.steady == 1) return;
    for (float* plane : block.used()) kernels::scale(std::span(plane, block.frames), sample_gain(level.steady));
}

void apply_ramp(const dsp::Ramp& ramp, FrameRange part, StereoBlock block, float* curve) {
    if (!ramp.moves_at(part.begin)) return;
    ramp.fill(part, curve);
    kernels::scale_along(block, curve);
}

void run_layer(const EffectLayer& layer, FrameRange part, StereoBlock block, float* curve) {
    apply_ramp(layer.input, part, block, curve);
    if (layer.chain != nullptr) layer.chain->process(block, part.begin);
    apply_ramp(layer.output, part, block, curve);
}

void run_effects(Tile& tile, BusId bus, const BusSpan& span, FrameRange part, BusStage::Scratch& scratch) {
    const std::span layers(&tile.layers[span.first_layer], span.layers);
    bool ringing = false;
    for (const EffectLayer& layer : layers) {
        if (layer.chain != nullptr && layer.cleared_at == part.begin) layer.chain->clear();
        ringing = ringing || (layer.chain != nullptr && !layer.chain->at_rest());
    }
    if (tile.buses[bus].silent && !ringing) return;

    const StereoBlock block = tile.sound(bus, part);
    const StereoBlock dry = scratch.dry.first(block.frames);
    const StereoBlock wet = scratch.wet.first(block.frames);
    if (layers.size() > 1) dry.copy_from(block);
    run_layer(layers.front(), part, block, scratch.curve.data());
    for (const EffectLayer& layer : layers.subspan(1)) {
        wet.copy_from(dry);
        run_layer(layer, part, wet, scratch.curve.data());
        const kernels::MixInput input{kernels::samples_of(wet)};
        kernels::mix({&input, 1}, block);
    }
}

}  // namespace

BusStage::Scratch::Scratch() : curve(kBusPiece), dry(kBusPiece), wet(kBusPiece) {}

BusStage::BusStage(const Setup& setup) : reroute_(MoveTimes(setup).reroute), arithmetic_(setup.arithmetic) {
    std::generate_n(std::back_inserter(states_), setup.buses, [&] {
        return State{{dsp::FilterKind::highpass, setup.rate}, {dsp::FilterKind::lowpass, setup.rate}};
    });
}

void BusStage::run(Tile& tile, Scratch& scratch) noexcept {
    for (const BusId bus : tile.plan.order) run(tile, bus, scratch);
}

void BusStage::run(Tile& tile, BusId bus, Scratch& scratch) noexcept {
    for_each_bus_piece(tile, bus,
                       [&](const BusSpan& span, FrameRange part) { process(tile, bus, span, part, scratch); });
    if (tile.buses[bus].silent) return;
    for (const Route& route : tile.plan.routes_from(bus)) {
        if (arithmetic_ == Arithmetic::int16 && route.to == kMaster) continue;
        if (tile.buses[bus].surround) {
            follow(tile, route, tile.all(route.to), scratch);
        } else if (tile.buses[route.to].silent && !route.gain.moves_at(tile.frames.begin)) {
            add_scaled(tile.sound(bus), route.gain.to, tile.overwrite(route.to), kernels::Onto::silence);
        } else {
            follow(tile, route, AudioBlock::of(tile.sound(route.to)), scratch);
        }
    }
}

void BusStage::process(Tile& tile, BusId bus, const BusSpan& span, FrameRange part, Scratch& scratch) {
    const bool& silent = tile.buses[bus].silent;
    const auto filter = [&](dsp::SweptFilter& state, const dsp::Ramp& cutoff) {
        if (!silent || !state.skip_silence(part, cutoff)) state.process(tile.sound(bus, part), part.begin, cutoff);
    };
    filter(states_[bus].highpass, span.highpass);
    filter(states_[bus].lowpass, span.lowpass);
    run_effects(tile, bus, span, part, scratch);
    if (!silent) apply_level(tile, span.fader, part, tile.written(bus, part), scratch.curve.data());
    duck(tile, bus, span, part, scratch);
}

void BusStage::duck(Tile& tile, BusId bus, const BusSpan& span, FrameRange part, Scratch& scratch) {
    State& state = states_[bus];
    if (span.ducking_since == part.begin && span.former_ducking != nullptr) {
        if (span.ducking != nullptr) span.ducking->succeed_by_level(*span.former_ducking);
        const double carried = span.ducking != nullptr ? span.ducking->level_gain() : 1;
        const double left_behind = carried > 0 ? span.former_ducking->level_gain() / carried : 1;
        state.last_level =
            dsp::Ramp::over({part.begin, part.begin + reroute_}, state.last_level.at(part.begin) * left_behind, 1);
    }
    const bool by_level = state.last_level.moves_at(part.begin) || (span.ducking && !span.ducking->by_level.empty());
    if (!by_level && span.dip.count == 0 && span.dip.steady == 1) return;

    float* all_gains = tile.duck_gains(bus);
    if (!std::exchange(tile.buses[bus].ducked, true)) kernels::fill(std::span(all_gains, tile.frames.size() + 16), 1);
    float* gains = all_gains + (part.begin - tile.frames.begin);
    if (by_level) duck_by_level(tile, bus, span, part, gains);
    if (span.dip.count > 0) {
        tile.fill(span.dip, part, scratch.curve.data());
        kernels::scale_along(std::span(gains, part.size()), scratch.curve.data());
    }
    if (span.dip.steady != 1) kernels::scale(std::span(gains, part.size()), sample_gain(span.dip.steady));
    scale_along(tile.written(bus, part), gains);
}

void BusStage::duck_by_level(Tile& tile, BusId bus, const BusSpan& span, FrameRange part, float* gains) {
    const State& state = states_[bus];
    for (Frame frame = part.begin; frame < part.end && state.last_level.moves_at(frame); ++frame) {
        gains[frame - part.begin] = static_cast<float>(state.last_level.at(frame));
    }
    if (span.ducking != nullptr) {
        for (auto& [by, follower] : span.ducking->by_level) {
            if (!tile.buses[by].silent) {
                follower.process(tile.sound(by, part), gains);
            } else if (!follower.at_rest()) {
                follower.process({nullptr, nullptr, part.size()}, gains);
            }
        }
    }
}

void BusStage::apply_fader(const Tile& tile, BusId bus, const AudioBlock& block, Scratch& scratch) noexcept {
    for_each_bus_piece(tile, bus, [&](const BusSpan& span, FrameRange part) {
        apply_level(tile, span.fader, part, block.part(part.begin - tile.frames.begin, part.size()),
                    scratch.curve.data());
    });
}

void BusStage::follow(Tile& tile, const Route& route, const AudioBlock& block, Scratch& scratch) noexcept {
    const AudioBlock from = tile.written(route.from, tile.frames);
    if (!route.gain.moves_at(tile.frames.begin)) {
        for (int pair = 0; pair < from.pairs(); ++pair) add_scaled(from.pair(pair), route.gain.to, block.pair(pair));
        return;
    }
    for_each_piece(tile.frames, kBusPiece, [&](FrameRange part) {
        float* curve = scratch.curve.data();
        route.gain.fill(part, curve);
        const Frames offset = part.begin - tile.frames.begin;
        for (int pair = 0; pair < from.pairs(); ++pair) {
            kernels::mix_along({kernels::samples_of(from.pair(pair).part(offset, part.size()))}, curve, curve,
                               block.pair(pair).part(offset, part.size()));
        }
    });
}

}  // namespace mixdown::mixer
