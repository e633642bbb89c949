#include "mixer/audition.h"

#include <algorithm>

#include "mixer/bus_effects.h"

namespace mixdown::mixer {

void prepare_second_mix(const Command& command, const Setup& setup) {
    const auto* set = std::get_if<SetEffects>(&command.action);
    if (set != nullptr && set->state != nullptr) set->state->twin = std::make_unique<BusEffects>(*set->plan, setup);
}

AuditionFilter::AuditionFilter(Audition audition, const Setup& setup, Frames tile_frames)
    : audition_(std::move(audition)), roles_(setup.buses) {
    if (audition_.mixes_twice) full_mix_.emplace(setup, tile_frames).plan.routes.reserve(2 * setup.buses * setup.buses);
    span_buses_.reserve(Tile::most_voice_spans());
}

void AuditionFilter::apply(Tile& tile) noexcept {
    if (full_mix_) {
        tile.move_sound_to(*full_mix_);
        tile.full_mix = &*full_mix_;
        for (EffectLayer& layer : tile.layers) {
            if (layer.state != nullptr) layer.state = layer.state->twin.get();
        }
    }
    assign_roles(tile.plan);
    drop_voices(tile);
    std::erase_if(tile.plan.routes, [&](const Route& route) { return !keeps(route); });
    tile.plan.version = 0;  // No routing has this one, so the planner gives the next tile the whole plan again.
}

/// A bus shares the solo or the mute of the parent that it has at the time.
void AuditionFilter::assign_roles(const BusPlan& plan) {
    for (auto bus = plan.order.rbegin(); bus != plan.order.rend(); ++bus) {
        const std::span<const Route> routes = plan.routes_from(*bus);
        const auto up =
            std::ranges::find_if(routes, [](const Route& route) { return route.to_parent && route.gain.to != 0; });
        const Role parent = *bus == kMaster ? Role::carrier : roles_[up != routes.end() ? up->to : kMaster];
        const Audition::Bus& asked = audition_.buses[*bus];
        roles_[*bus] = asked.muted || parent == Role::muted     ? Role::muted
                       : asked.soloed || parent == Role::soloed ? Role::soloed
                       : asked.feeds_solo                       ? Role::feeder
                                                                : Role::carrier;
    }
}

bool AuditionFilter::keeps(const Route& route) const {
    if (roles_[route.from] == Role::muted || roles_[route.to] == Role::muted) return false;
    return roles_[route.from] != Role::feeder || serves_solo(route.to);
}

void AuditionFilter::drop_voices(Tile& tile) {
    span_buses_.resize(tile.voice_spans.size());
    for (const BusId bus : tile.plan.order) {
        SpanIndex& first = tile.buses[bus].first_voice_span;
        for (SpanIndex span = first; span != kNoSpan; span = tile.voice_spans[span].next) span_buses_[span] = bus;
        if (!serves_solo(bus)) first = kNoSpan;
    }
    std::erase_if(tile.voice_sends, [&](const VoiceSend& send) {
        const Role from = roles_[span_buses_[send.span]];
        if (from == Role::muted || roles_[send.to] == Role::muted) return true;
        return from != Role::soloed && !serves_solo(send.to);
    });
}

}  // namespace mixdown::mixer
