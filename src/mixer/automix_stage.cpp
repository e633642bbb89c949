#include "mixer/automix_stage.h"

#include "kernels/mix.h"

namespace mixdown::mixer {

AutomixStage::AutomixStage(const Setup& setup) : automixer_(setup.buses, setup.rate), gains_(automixer_.cell()) {
    inputs_.reserve(setup.buses);
}

void AutomixStage::run(Tile& tile, BusId bus) noexcept {
    const auto joins = [&](const Route& route) { return route.to == bus && route.to_parent; };
    // In an audition, a microphone has the share that it has in the full mix.
    Tile& heard = tile.full_mix != nullptr ? *tile.full_mix : tile;
    inputs_.clear();
    for (const Route& route : heard.plan.routes) {
        if (joins(route)) inputs_.push_back({route.from, heard.written(route.from, tile.frames)});
    }
    automixer_.admit(inputs_);
    for (Frame at = tile.frames.begin; at < tile.frames.end;) {
        const FrameRange frames{at, std::min(automixer_.cell_end(at), tile.frames.end)};
        for (const Route& route : tile.plan.routes) {
            if (joins(route) && !tile.buses[route.from].silent) add(tile, route, frames);
        }
        automixer_.hear(inputs_, at - tile.frames.begin, frames);
        at = frames.end;
    }
}

void AutomixStage::add(Tile& tile, const Route& route, FrameRange frames) noexcept {
    automixer_.fill(route.from, frames, gains_.data());
    for (Frame at = frames.begin; at < frames.end && (route.gain.moves_at(at) || route.gain.to != 1); ++at)
        gains_[at - frames.begin] *= static_cast<float>(route.gain.at(at));
    const AudioBlock from = tile.written(route.from, frames);
    const AudioBlock to = from.pairs() > 1 ? tile.all(route.to, frames) : AudioBlock::of(tile.sound(route.to, frames));
    for (int pair = 0; pair < from.pairs(); ++pair)
        kernels::mix_along({kernels::samples_of(from.pair(pair))}, gains_.data(), gains_.data(), to.pair(pair));
}

}  // namespace mixdown::mixer
