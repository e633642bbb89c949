#include "mixer/bus_stage.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include "mixer/bus_effects.h"
#include "mixer/bus_pieces.h"
#include "mixer/ducking.h"
#include "mixer/move_times.h"

namespace mixdown::mixer {
namespace {

void apply_level(const Tile& tile, const GainProduct& level, FrameRange part, const AudioBlock& block, float* curve) {
    if (level.count > 0) {
        tile.fill(level, part, curve);
        scale_along(block, curve);
    }
    if (level.steady == 1) return;
    for (float* plane : block.used()) kernels::scale(std::span(plane, block.frames), sample_gain(level.steady));
}

/// Only the `present` layer has key inputs: nothing puts those of a leaving one before its bus.
void run_layer(Tile& tile, const EffectLayer& layer, bool present, FrameRange part, const AudioBlock& block,
               BusStage::Scratch& scratch) {
    float* curve = scratch.curve.data();
    apply_ramp(layer.input, part, block, curve);
    if (layer.state != nullptr) {
        const std::span<const BusId> sources = present ? layer.state->key_buses() : std::span<const BusId>();
        std::array<AudioBlock, EffectPlan::kMostKeyBuses> keys;
        Tile& heard = tile.full_mix != nullptr ? *tile.full_mix : tile;
        std::ranges::transform(sources, keys.begin(), [&](BusId source) { return heard.written(source, part); });
        layer.state->chain.process(block, part.begin,
                                   {std::span(tile.ramps).subspan(layer.first_ramp, layer.state->parameters()),
                                    std::span(keys).first(sources.size()), scratch.partner});
    }
    apply_ramp(layer.output, part, block, curve);
}

void run_effects(Tile& tile, BusId bus, const BusSpan& span, FrameRange part, BusStage::Scratch& scratch) {
    const std::span layers(&tile.layers[span.first_layer], span.layers);
    if (layers.size() == 1 && layers.front().state == nullptr && !layers.front().input.moves_at(part.begin)) return;
    bool awake = !tile.buses[bus].silent;
    for (const EffectLayer& layer : layers) {
        if (layer.state == nullptr) continue;
        if (layer.cleared_at == part.begin) layer.state->chain.clear();
        awake = awake || !layer.state->chain.at_rest() || !layer.state->key_buses().empty();
    }
    if (!awake) return;

    const AudioBlock block = tile.all(bus, part);
    const AudioBlock dry = scratch.dry.first(block.frames);
    const AudioBlock wet = scratch.wet.first(block.frames);
    if (layers.size() > 1) dry.copy_from(block);
    run_layer(tile, layers.front(), layers.size() == 1, part, block, scratch);
    for (const EffectLayer& layer : layers.subspan(1)) {
        wet.copy_from(dry);
        run_layer(tile, layer, &layer == &layers.back(), part, wet, scratch);
        add_block(wet, block);
    }
}

/// For a duck by level: the greatest size among the left channels, and among the right ones.
StereoBlock loudest_pair(const AudioBlock& block, StereoBlock room) {
    if (block.pairs() == 1) return block.pair(0);
    room.clear();
    for (int channel = 0; channel < block.channels; ++channel) {
        float* side = channel % 2 == 0 ? room.left : room.right;
        for (Frame i = 0; i < block.frames; ++i) side[i] = std::max(side[i], std::abs(block.planes[channel][i]));
    }
    return room;
}

void duck_as_in_full_mix(Tile& tile, BusId bus, FrameRange part) {
    if (!tile.full_mix->buses[bus].ducked) return;
    if (!std::exchange(tile.buses[bus].ducked, true))
        std::copy_n(tile.full_mix->duck_gains(bus), tile.frames.size() + 16, tile.duck_gains(bus));
    scale_along(tile.written(bus, part), tile.duck_gains(bus) + (part.begin - tile.frames.begin));
}

}  // namespace

BusStage::Scratch::Scratch(const Setup& setup)
    : curve(std::max(kBusPiece, setup.lookahead)),
      dry(setup.layout.channels(), curve.size()),
      wet(setup.layout.channels(), curve.size()) {}

BusStage::BusStage(const Setup& setup)
    : states_(setup.buses), reroute_(MoveTimes(setup).reroute), arithmetic_(setup.arithmetic) {
    for (State& state : states_) {
        for (int pair = 0; pair < setup.layout.pairs(); ++pair) {
            state.filters.push_back({{dsp::FilterKind::highpass, setup.rate}, {dsp::FilterKind::lowpass, setup.rate}});
        }
        if (setup.layout.surround()) state.lfe.emplace(setup.rate);
    }
    for (const BusId bus : setup.automixed) states_[bus].automix = std::make_unique<AutomixStage>(setup);
}

void BusStage::run(Tile& tile, BusId bus, Scratch& scratch) noexcept {
    if (states_[bus].automix) states_[bus].automix->run(tile, bus);
    for_each_bus_piece(tile, bus,
                       [&](const BusSpan& span, FrameRange part) { process(tile, bus, span, part, scratch); });
    if (tile.buses[bus].silent) return;
    for (const Route& route : tile.plan.routes_from(bus)) {
        if (arithmetic_ == Arithmetic::int16 && route.to == kMaster) continue;
        if (route.to_parent && states_[route.to].automix) continue;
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
    const Tile::Bus& flags = tile.buses[bus];
    State& state = states_[bus];
    for (int pair = 0; pair < std::ssize(state.filters); ++pair) {
        const auto filter = [&](dsp::SweptFilter& swept, const dsp::Ramp& cutoff) {
            if ((pair == 0 ? flags.silent : !flags.surround) && swept.skip_silence(part, cutoff)) return;
            swept.process(pair == 0 ? tile.sound(bus, part) : tile.all(bus, part).pair(pair), part.begin, cutoff);
        };
        filter(state.filters[pair].highpass, span.highpass);
        filter(state.filters[pair].lowpass, span.lowpass);
    }
    run_effects(tile, bus, span, part, scratch);
    if (!flags.silent) apply_level(tile, span.fader, part, tile.written(bus, part), scratch.curve.data());
    if (tile.full_mix != nullptr) {
        duck_as_in_full_mix(tile, bus, part);
    } else {
        duck(tile, bus, span, part, scratch);
    }

    const bool feeds_lfe = !flags.silent && (span.lfe.to != 0 || span.lfe.moves_at(part.begin));
    if (state.lfe && (feeds_lfe || state.lfe->rings())) {
        state.lfe->process(tile.all(bus, part), part.begin, span.lfe, scratch.dry.first(part.size()).pair(0));
    }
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
    if (by_level) duck_by_level(tile, bus, span, part, gains, scratch);
    if (span.dip.count > 0) {
        tile.fill(span.dip, part, scratch.curve.data());
        kernels::scale_along(std::span(gains, part.size()), scratch.curve.data());
    }
    if (span.dip.steady != 1) kernels::scale(std::span(gains, part.size()), sample_gain(span.dip.steady));
    scale_along(tile.written(bus, part), gains);
}

void BusStage::duck_by_level(Tile& tile, BusId bus, const BusSpan& span, FrameRange part, float* gains,
                             Scratch& scratch) {
    const State& state = states_[bus];
    for (Frame frame = part.begin; frame < part.end && state.last_level.moves_at(frame); ++frame) {
        gains[frame - part.begin] = static_cast<float>(state.last_level.at(frame));
    }
    if (span.ducking != nullptr) {
        for (auto& [by, follower] : span.ducking->by_level) {
            if (!tile.buses[by].silent) {
                follower.process(loudest_pair(tile.written(by, part), scratch.dry.first(part.size()).pair(0)), gains);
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
